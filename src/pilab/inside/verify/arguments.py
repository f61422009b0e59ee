"""Reads a buffer argument in any of mpi4py's forms, such as [array, count, datatype]."""

import itertools
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pilab.inside.mpi.calls import is_datatype
from pilab.inside.verify.events import Payload
from pilab.inside.verify.layouts import Element, Layouts, Stretch, layout_of_format

MOST_STRETCHES = 100_000


@dataclass(slots=True)
class Buffer:
    """The part of an array that a call reads or fills."""

    array: Any
    address: int
    length: int  # of the whole array, in bytes
    own: Element | None  # the array's own items
    layout: Element  # what MPI is told that they are
    blocks: Sequence[tuple[int, int]]  # the first element and the count of each
    payload: Payload
    references: int = 0  # to the array, just before the call

    @property
    def is_solid(self) -> bool:
        return self.layout.stretches == ((0, self.layout.extent),)

    @property
    def reach(self) -> int:
        """How far into the array MPI will go, in bytes, or 0 if that is not known."""
        last = max((first + count - 1 for first, count in self.blocks if count), default=-1)
        if last < 0 or not self.layout.stretches:
            return 0
        return last * self.layout.extent + self.layout.stretches[-1][1]

    def stretches(self) -> list[Stretch]:
        """List the addresses that MPI will touch, in order. The list is empty if there are many."""
        address, extent, element = self.address, self.layout.extent, self.layout.stretches or ()
        if self.is_solid:
            starts = ((address + first * extent, count) for first, count in self.blocks if count)
            return sorted((start, start + count * extent) for start, count in starts)
        if len(element) * sum(count for _, count in self.blocks) > MOST_STRETCHES:
            return []
        return sorted(
            (address + index * extent + start, address + index * extent + end)
            for first, count in self.blocks
            for index in range(first, first + count)
            for start, end in element
        )


def read_buffer(
    layouts: Layouts, argument: Any, ranks: int = 1, uneven: bool = False
) -> Buffer | None:
    """Describe a buffer that has a block for so many ranks, each of its own size if `uneven`.

    The result is None for IN_PLACE, for a GPU's array, and for what mpi4py will refuse.
    """
    mpi = layouts.mpi
    if argument is None or argument is mpi.IN_PLACE:
        return None
    try:
        array, counts, starts, datatype = _parts(argument, uneven)
        if array is mpi.IN_PLACE or array is mpi.BOTTOM:
            return None
        memory, view = mpi.buffer(array), memoryview(array)
        own = layout_of_format(view.format, view.itemsize)
        if view.format == "B" and own and not _has_own_bytes(array):
            own = own._replace(types=())
        layout = own if datatype is None else layouts.of(datatype)
        if layout is None:
            return None
        size: int | tuple[int, ...]
        if uneven:
            blocks = _uneven_blocks(counts, starts, view.nbytes // layout.extent, ranks)
            size = tuple(count * layout.size for _, count in blocks)
        else:
            first = operator.index(starts or 0)
            if counts is None:
                counts, left = divmod(view.nbytes - first * layout.extent, layout.extent * ranks)
                if left:
                    return None
            blocks, size = [(first, operator.index(counts) * ranks)], int(counts) * layout.size
    except (TypeError, ValueError, BufferError, ZeroDivisionError, mpi.Exception):
        return None
    payload = Payload(layout.types, size, layout.item)
    return Buffer(array, memory.address, view.nbytes, own, layout, blocks, payload)


def _has_own_bytes(array: Any) -> bool:
    """Say whether bytes are an array's numbers, as in an image, and not something else's memory."""
    return hasattr(array, "dtype") and (array.base is None or _is_of_bytes(array.base))


def _is_of_bytes(base: Any) -> bool:
    return hasattr(base, "dtype") and base.itemsize == 1


def _parts(argument: Any, uneven: bool) -> tuple[Any, Any, Any, Any]:
    """Split an argument into its array, its counts, its displacements and its datatype."""
    if not isinstance(argument, list | tuple):
        return argument, None, None, None
    array, *rest = argument
    datatype = rest.pop() if len(rest) > 1 or (rest and is_datatype(rest[0])) else None
    if isinstance(datatype, list | tuple):
        raise TypeError("Each rank has a datatype of its own.")
    if len(rest) == 1 and isinstance(rest[0], tuple if uneven else list | tuple):
        rest = list(rest[0])
    counts, starts = [*rest, None, None][:2]
    return array, counts, starts, datatype


def _uneven_blocks(counts: Any, starts: Any, elements: int, ranks: int) -> list[tuple[int, int]]:
    if counts is None:
        counts = [elements // ranks + (rank < elements % ranks) for rank in range(ranks)]
    elif not hasattr(counts, "__len__"):
        counts = [counts] * ranks
    if len(counts) != ranks:
        raise ValueError("There must be a count for each rank.")
    if starts is None:
        starts = list(itertools.accumulate(map(int, counts), initial=0))[:-1]
    elif not hasattr(starts, "__len__"):
        starts = [starts * rank for rank in range(ranks)]
    return [(int(first), int(count)) for first, count in zip(starts, counts, strict=True)]
