"""Reads the numbers' types, and the bytes that are covered, from an array or an MPI datatype."""

import functools
import re
from types import ModuleType
from typing import Any, NamedTuple

Stretch = tuple[int, int]  # a first byte, and the byte after the last

MOST_MAPPED_BYTES = 50_000_000
MOST_DATATYPES = 1000
_KINDS = {"f": "float", "i": "int", "u": "uint", "c": "complex"}
_FORMATS = {"f": "[efdg]", "i": "[bhilqn]", "u": "[BHILQN]", "c": "Z[fdg]", "b": r"\?"}


class Element(NamedTuple):
    """One element of a message."""

    types: tuple[str, ...]  # none, if it has raw bytes
    item: int  # the bytes of its first number
    size: int
    extent: int  # from one element to the next
    stretches: tuple[Stretch, ...] | None  # None if they are not known
    by_address: bool = False  # whether its parts were placed in bytes, perhaps in several arrays


def _name(kind: str, size: int) -> str:
    return f"{_KINDS[kind]}{8 * size}" if kind in _KINDS else "bool" if kind == "b" else ""


@functools.cache
def layout_of_format(code: str, size: int) -> Element | None:
    """Describe the items of a buffer from their `struct` code, if they are plain numbers."""
    for kind, pattern in _FORMATS.items():
        if re.fullmatch(f"[@=<]?{pattern}", code):
            return Element((_name(kind, size),), size, size, size, ((0, size),))
    return None


class Layouts:
    """Describes datatypes, each only once."""

    def __init__(self, mpi: ModuleType) -> None:
        self.mpi = mpi
        # MPI uses a handle again, so the key is the object's id, and the entry keeps it alive.
        self._known: dict[tuple[int, int], tuple[Element, Any]] = {}

    def of(self, datatype: Any) -> Element:
        if isinstance(datatype, str):
            datatype = self.mpi.Datatype.fromcode(datatype)
        key = id(datatype), datatype.handle
        if known := self._known.get(key):
            return known[0]
        if len(self._known) > MOST_DATATYPES:
            self._known.clear()
        numbers = list(dict.fromkeys(self._numbers_in(datatype)))
        names = tuple(name for name, _ in numbers)
        types, item = (names, numbers[0][1]) if names and all(names) else ((), 1)
        by_address = datatype.combiner in (self.mpi.COMBINER_STRUCT, self.mpi.COMBINER_HINDEXED)
        stretches = self._stretches(datatype)
        layout = Element(types, item, datatype.size, datatype.extent, stretches, by_address)
        self._known[key] = layout, datatype
        return layout

    def _numbers_in(self, datatype: Any) -> list[tuple[str, int]]:
        """List the name and size of each basic type. Bytes, text and pairs have an empty name."""
        if datatype.is_predefined:
            is_raw = datatype in (self.mpi.BYTE, self.mpi.PACKED)
            return [("" if is_raw else _name(datatype.typestr[:1], datatype.size), datatype.size)]
        base, _, details = datatype.decode()
        parts = details.get("datatypes", [base])
        lengths = details["blocklengths"] if "datatypes" in details else [1]
        numbers = []
        for part, length in zip(parts, lengths, strict=True):
            if length and part.size:
                numbers += self._numbers_in(part)
            part.free()  # Decoding made a copy.
        return numbers

    def _stretches(self, datatype: Any) -> tuple[Stretch, ...] | None:
        """Have MPI unpack one element of ones among zeros, and see where they land."""
        start, length = datatype.Get_true_extent()
        if length == datatype.size:
            return ((start, start + length),)
        if start < 0 or start + length > MOST_MAPPED_BYTES:
            return None
        landed, whole = bytearray(start + length), datatype.Create_resized(0, start + length)
        whole.Commit().Unpack(b"\1" * datatype.size, 0, landed, self.mpi.COMM_SELF)
        whole.Free()
        return tuple(run.span() for run in re.finditer(b"\1+", landed))
