"""The IPython extension that a lesson's first cell loads: %load_ext pilab.learn.magics"""

import os
from typing import Any

from pilab.base.errors import PilabError
from pilab.learn.finding import find_workspace
from pilab.learn.notebook import kernel
from pilab.learn.notebook.cells import CellStopped


def load_ipython_extension(ipython: Any) -> None:
    try:
        workspace = find_workspace()
    except PilabError as error:
        raise CellStopped(f"Open this notebook from your workspace's notebooks/. {error}") from None
    ipython.extension_manager.load_extension(kernel.__name__)
    os.chdir(workspace)
    print(f"Ready. Cells run in {workspace}")
