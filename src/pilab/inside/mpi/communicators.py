"""Listeners that follow the communicators which a program makes, or mpi4py makes for it."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from pilab.inside.mpi.calls import Call
from pilab.inside.mpi.catalogue import Method
from pilab.inside.mpi.interceptor import Handler, unheard

WORLD = "COMM_WORLD"


@dataclass(frozen=True, eq=False)
class Members:
    """A communicator: a name that is the same on all its ranks, and whom it can address."""

    name: str
    ranks: Sequence[int]  # for each rank that it can address, the rank in COMM_WORLD
    is_inter: bool = False  # whether those ranks are a group that this one is not in
    has_strangers: bool = False  # such as spawned processes, which have no rank in COMM_WORLD


class Communicators:
    """Notes each new communicator's members at once, so that reading them needs no MPI call."""

    def __init__(self, mpi: ModuleType) -> None:
        self.mpi = mpi
        self.by_handle: dict[int, Members] = {}
        self._made: Counter[tuple[object, ...]] = Counter()

    def add_world(self) -> None:
        """Note the two communicators that MPI starts with. Call this once it has started."""
        world = self.mpi.COMM_WORLD
        self.by_handle[world.handle] = Members(WORLD, range(world.size))
        self.by_handle[self.mpi.COMM_SELF.handle] = Members("COMM_SELF", [world.rank])

    def add(self, communicator: Any) -> None:
        """Note a communicator that was made before this listener. Its ranks must all do so."""
        self._add(communicator, "", like=communicator)

    def handler(self, method: Method, proceed: Handler) -> Handler:
        def note_members(call: Call) -> Any:
            result = proceed(call)
            # Ranks agree on the order of their calls only within one parent. The two halves of a
            # new intercommunicator have different parents.
            parent = self.by_handle.get(call.args[0].handle)
            origin = parent.name if parent and method.name != "Create_intercomm" else ""
            if method.is_nonblocking:  # The copy cannot be asked until its request completes.
                self._add(result[0], origin, like=call.args[0])
            elif result:
                self._add(result, origin, like=result)
            return result

        def forget_members(call: Call) -> Any:
            handle = call.args[0].handle  # MPI will use it again.
            members = self.by_handle.pop(handle, None)
            try:
                return proceed(call)
            finally:
                if members and call.args[0]:  # It could not be freed.
                    self.by_handle[handle] = members

        if method.family == "Comm" and method.name in ("Free", "Disconnect"):
            return forget_members
        return note_members if method.makes_communicator else proceed

    def _add(self, communicator: Any, origin: str, like: Any) -> None:
        if not self.by_handle:  # A program that uses only MPI's sessions has no COMM_WORLD.
            return
        world, groups = self.mpi.COMM_WORLD.Get_group(), [like.Get_group()]
        if like.Is_inter():
            groups.append(like.Get_remote_group())
        members = [group.Translate_ranks(None, world) for group in groups]
        for group in (world, *groups):
            group.Free()
        family = origin, *sorted(rank for group in members for rank in group)
        self._made[family] += 1
        name = hashlib.blake2s(repr((family, self._made[family])).encode(), digest_size=8)
        self.by_handle[communicator.handle] = Members(
            name.hexdigest(), members[-1], like.Is_inter(), self.mpi.UNDEFINED in members[-1]
        )


class FirstReduction:
    """Lets other threads run while ranks wait in their first reduction of objects.

    There mpi4py copies the communicator, and holds the interpreter's lock until all have come.
    So the ranks first meet in an ordinary copy. Only on COMM_WORLD is it certain that all will.
    """

    def __init__(self, mpi: ModuleType) -> None:
        self.mpi, self.have_met = mpi, False

    def handler(self, method: Method, proceed: Handler) -> Handler:
        def meet_first(call: Call) -> Any:
            if not self.have_met and call.args[0] == self.mpi.COMM_WORLD:
                self.have_met = True
                unheard(self.mpi.Comm.Free)(unheard(self.mpi.Comm.Dup)(call.args[0]))
            return proceed(call)

        return meet_first if method.pickles and method.parameter("op") else proceed
