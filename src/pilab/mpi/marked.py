"""How a rank, or a program on another host, sends records back through its output.

Launchers and login scripts print there too, so each record is a line of JSON behind a mark.
Sending needs only the standard library, so that it works on a node whose packages are broken.
"""

import json
import sys
from contextlib import suppress
from dataclasses import asdict
from typing import TYPE_CHECKING, TypeVar

from pilab.base.errors import DamagedRecord

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Record = TypeVar("Record")


def print_record(record: "DataclassInstance") -> None:
    """Print a dataclass in one write, so that the lines of several ranks do not mix."""
    sys.stdout.buffer.write(f"{_mark(type(record))}{json.dumps(asdict(record))}\n".encode())
    sys.stdout.buffer.flush()


def records_in(output: str, shape: type[Record]) -> list[Record]:
    """Find the records of one class in the output. One that is cut short or unlike is left out."""
    from pilab.base.records import typed  # It needs msgspec, which a sender may lack.

    decoder, records = json.JSONDecoder(), []
    for piece in output.split(_mark(shape))[1:]:
        with suppress(ValueError, DamagedRecord):
            records.append(typed(decoder.raw_decode(piece)[0], shape, "A rank's output"))
    return records


def _mark(shape: type) -> str:
    return f"pilab-record:{shape.__name__} "
