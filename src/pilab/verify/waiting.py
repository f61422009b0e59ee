"""Finds ranks that wait for each other, and says how to free them. The profile uses it too."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple


class Waiter(NamedTuple):
    """A rank in a cycle of waits. It waits for the next one."""

    rank: int
    call: str
    role: str


def cycle_in(needs: Mapping[int, Collection[int]]) -> list[int]:
    """Find ranks of which each needs the next, and the last the first. There may be none."""
    left = set(needs)
    while leaves := {rank for rank in left if left.isdisjoint(needs[rank])}:
        left -= leaves
    path = [min(left)] if left else []
    while path:
        # A rank that could be served by others too is not waiting for itself.
        following = min(left.intersection(needs[path[-1]]), key=lambda r: (r == path[-1], r))
        if following in path:
            return path[path.index(following) :]
        path.append(following)
    return []


def who_waits(cycle: Sequence[Waiter]) -> str:
    """Describe a cycle, as in "rank 0 waits in recv for rank 1, and rank 1 waits in ..."."""
    if len(cycle) == 1:
        return f"rank {cycle[0].rank} waits in {cycle[0].call} for itself"
    steps = [
        f"rank {waiter.rank} waits in {waiter.call} for rank {following.rank}"
        for waiter, following in zip(cycle, [*cycle[1:], cycle[0]], strict=True)
    ]
    steps = steps if len(steps) <= 4 else [*steps[:2], "so on round the ring", steps[-1]]
    return f"{', '.join(steps[:-1])}, and {steps[-1]}"


def way_out(cycle: Sequence[Waiter]) -> str:
    """Give advice that ends this cycle without making another."""
    roles = {"receive" if each.role in ("probe", "exchange") else each.role for each in cycle}
    if len(cycle) == 1:
        return (
            "A rank cannot be at both ends of a message to itself, in either order. Keep its own "
            "part in a variable and leave it out of the loop, or use gather or scatter."
        )
    # The calls in small letters pickle, so they cannot stand in for those that fill an array.
    both, isend = ("Sendrecv", "Isend") if cycle[0].call[:1].isupper() else ("sendrecv", "isend")
    if roles == {"receive"}:
        return f"Each receives before it sends. Use {both}, or let just one of them send first."
    if roles == {"send"}:
        return (
            "Each sends before it receives, and a large message waits for its receiver. "
            f"Use {both}, or let just one of them receive first."
        )
    if roles == {"collective"}:
        return "Make the collective calls in the same order on every rank."
    if "collective" in roles:
        return (
            "A collective call needs every rank of its communicator. Make it on all of them, and "
            "put both ends of a message on the same side of it."
        )
    return (
        "Receive the messages in the order in which they are sent, with the same tags. "
        f"Or send with {isend}, and wait after the receives."
    )
