"""What runs within the user's own process, under Python 3.10 or later.

It imports only the standard library and itself, until a mode needs a package such as mpi4py.
"""

import os

_FOLDER = os.path.dirname(__file__) + os.sep


def is_ours(file: str) -> bool:
    """Say whether a source file is part of this package, whose frames users need not see."""
    return file.startswith(_FOLDER)
