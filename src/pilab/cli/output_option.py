"""Points to the option that moves a command's output, when its place may not be written."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pilab.base.errors import PilabError


@contextmanager
def writing_to(place: Path, option: str, example: str) -> Iterator[None]:
    """Explain a refusal of the place, of a file in it, or of a folder on the way to it."""
    try:
        yield
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EROFS) or not error.filename:
            raise
        refused, wanted = Path(error.filename).resolve(), place.resolve()
        if not (refused.is_relative_to(wanted) or wanted.is_relative_to(refused)):
            raise
        raise PilabError(
            f"Cannot write {error.filename}: {error.strerror}.",
            f"Choose another place with {option}, as in: {option} ~/{example}",
        ) from error
