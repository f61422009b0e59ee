"""Rank 0 keeps the score and announces it, which is what allreduce does in one call."""

from collections.abc import Callable

from mpi4py import MPI


def share_target(comm: MPI.Comm, target: int | None) -> int:
    """Rank 0's target, on every rank. The other ranks are given None."""
    return comm.allgather(target)[0]


def play_until(comm: MPI.Comm, play_round: Callable[[], int], target: int) -> tuple[int, int]:
    """Play until all ranks' hits together reach the target. Return the rounds and those hits."""
    rounds = total = 0
    while total < target:
        hits = play_round()
        rounds += 1
        team_hits = comm.reduce(hits, root=0)
        if comm.rank == 0:
            total += team_hits
        total = comm.bcast(total, root=0)
    return rounds, total
