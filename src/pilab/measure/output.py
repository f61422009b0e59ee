"""The limit on what a measured command may print, since that is kept in temporary files."""

import os
from typing import IO

from pilab.base.processes import require_room
from pilab.base.units import MEGABYTE

MAX_OUTPUT_BYTES = 100 * MEGABYTE
TOO_MUCH = f"printed over {MAX_OUTPUT_BYTES // MEGABYTE} MB"


def is_too_much(*outputs: IO[bytes]) -> bool:
    return sum(os.fstat(file.fileno()).st_size for file in outputs) > MAX_OUTPUT_BYTES


def whole_text(output: IO[bytes], errors: str = "replace") -> str:
    require_room(output)
    output.seek(0)
    return output.read().decode(errors=errors)
