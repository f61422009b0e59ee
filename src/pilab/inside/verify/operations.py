"""Turns a call on a communicator into the operations that it starts, and the buffers they use."""

import itertools
import numbers
import operator
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from pilab.inside.mpi.calls import Call, message_bytes
from pilab.inside.mpi.catalogue import Method
from pilab.inside.mpi.communicators import Members
from pilab.inside.verify.arguments import Buffer, read_buffer
from pilab.inside.verify.events import ANY, OBJECT, CodeSite, Operation, Payload
from pilab.inside.verify.layouts import Layouts

PICKLED = Payload(OBJECT)
# For each collective call: who gives and who takes, and whether that has a block for each rank.
_SIDES = {
    "bcast": ("root", "others"),
    "reduce": ("all", "root"),
    "allreduce": ("all", "all"),
    "scan": ("all", "all"),
    "exscan": ("all", "all but the first"),
    "gather": ("all", "root, from each"),
    "allgather": ("all", "all, from each"),
    "scatter": ("root, to each", "all"),
    "alltoall": ("all, to each", "all, from each"),
    "reduce_scatter_block": ("all, to each", "all"),
}


@dataclass(slots=True)
class Work:
    """What one call asks of MPI."""

    operations: list[Operation] = field(default_factory=list)
    read: Buffer | None = None
    filled: Buffer | None = None


class Operations:
    """Describes calls. One that MPI will refuse, or that pilab cannot follow, has role "other"."""

    def __init__(self, mpi: ModuleType) -> None:
        self.mpi, self.layouts = mpi, Layouts(mpi)
        self.numbers = itertools.count()
        self._collectives: WeakKeyDictionary[Members, Iterator[int]] = WeakKeyDictionary()

    def unknown(self, site: CodeSite) -> Work:
        return Work([Operation(next(self.numbers), "other", site)])

    def of(self, call: Call, site: CodeSite, members: Members | None) -> Work:
        method = call.method
        if members is None or members.has_strangers:
            return self.unknown(site)
        try:
            if method.role == "collective":
                return self._collective(call, site, members)
            if not method.name.startswith(("Psend", "Precv")):
                return self._point_to_point(call, site, members)
        except (TypeError, IndexError):  # A rank or a tag is not one.
            pass
        return self.unknown(site)

    def _point_to_point(self, call: Call, site: CodeSite, members: Members) -> Work:
        method, mpi, work = call.method, self.mpi, Work()
        where, has = (site, members.name, members.ranks), method.parameters
        if "dest" in has and (dest := call["dest"]) != mpi.PROC_NULL:
            tag = operator.index(call["sendtag" if "sendtag" in has else "tag"])
            peer, gives = _in_world(dest, members), PICKLED if method.pickles else None
            if not method.pickles:
                work.read = read_buffer(self.layouts, call["buf" if "buf" in has else "sendbuf"])
                gives = work.read.payload if work.read else None
            work.operations.append(Operation(next(self.numbers), "send", *where, peer, tag, gives))
        if "source" in has and (source := call["source"]) != mpi.PROC_NULL:
            tag = operator.index(call["recvtag" if "recvtag" in has else "tag"])
            tag = ANY if tag == mpi.ANY_TAG else tag
            peer = ANY if source == mpi.ANY_SOURCE else _in_world(source, members)
            takes = PICKLED if method.pickles and not method.probes else None
            if method.name == "irecv":
                takes = Payload(OBJECT, _room_of_irecv(call["buf"]))
            elif not (method.pickles or method.probes):
                work.filled = read_buffer(self.layouts, call["buf" if "buf" in has else "recvbuf"])
                takes = work.filled.payload if work.filled else None
            role: Any = "probe" if method.probes else "receive"
            work.operations.append(
                Operation(next(self.numbers), role, *where, peer, tag, None, takes)
            )
        if method.name.endswith("_replace") and work.filled:
            work.read = None
        return work

    def _collective(self, call: Call, site: CodeSite, members: Members) -> Work:
        method, work = call.method, Work()
        if members.is_inter or method.name == "Create_group":
            return self.unknown(site)
        root = _in_world(call["root"], members) if "root" in method.parameters else ANY
        if not method.pickles:
            work.read, work.filled = self._buffers(call, len(members.ranks))
        op = call["op"]
        is_named = isinstance(op, self.mpi.Op) and op.is_predefined
        name = "" if op is None else str(op.__reduce__()) if is_named else "?"
        gives, takes = (each.payload if each else None for each in (work.read, work.filled))
        if members not in self._collectives:
            self._collectives[members] = itertools.count()
        where = site, members.name, members.ranks, root, next(self._collectives[members])
        work.operations = [Operation(next(self.numbers), "collective", *where, gives, takes, name)]
        return work

    def _buffers(self, call: Call, size: int) -> tuple[Buffer | None, Buffer | None]:
        kind, uneven = _kind_of(call.method)
        if kind not in _SIDES:
            return None, None
        rank = call.args[0].Get_rank()
        takes_part = {
            "all": True,
            "root": rank == call["root"],
            "others": rank != call["root"],
            "all but the first": rank > 0,
        }
        buffers = []
        for side, name in zip(_SIDES[kind], ("sendbuf", "recvbuf"), strict=True):
            who, _, each = side.partition(", ")
            argument = call["buf" if kind == "bcast" else name] if takes_part[who] else None
            blocks = size if each else 1
            buffers.append(read_buffer(self.layouts, argument, blocks, uneven and bool(each)))
        if kind == "reduce_scatter_block" and buffers[0] is None:
            return None, None  # In place, the array that is filled has a block for each rank.
        return buffers[0], buffers[1]


def _kind_of(method: Method) -> tuple[str, bool]:
    """Return a name such as "gather" for Igatherv, and whether the blocks' sizes may differ."""
    name = re.sub("^i|_init$", "", method.name.lower())
    return name.removesuffix("v"), name.endswith("v")


def _room_of_irecv(buffer: Any) -> int:
    if buffer is None:
        return int(os.environ.get("MPI4PY_RC_IRECV_BUFSZ") or sys.modules["mpi4py"].rc.irecv_bufsz)
    return operator.index(buffer) if isinstance(buffer, numbers.Integral) else message_bytes(buffer)


def _in_world(rank: Any, members: Members) -> int:
    if operator.index(rank) < 0:
        raise IndexError(rank)
    return int(members.ranks[rank])
