"""Play rounds of darts as a team, until the team's hits reach a target."""

import random
from collections.abc import Callable

from mpi4py import MPI


def share_target(comm: MPI.Comm, target: int | None) -> int:
    """Rank 0's target, on every rank. The other ranks are given None."""
    # TODO: one mistake is in this function
    if comm.rank == 0:
        target = comm.bcast(target, root=0)
    return target


def play_until(comm: MPI.Comm, play_round: Callable[[], int], target: int) -> tuple[int, int]:
    """Play until all ranks' hits together reach the target. Return the rounds and those hits."""
    rounds = total = 0
    while total < target:
        hits = play_round()
        rounds += 1
        # TODO: two more are in these lines
        if hits > 0:
            total += comm.reduce(hits, root=0)
    return rounds, total


if __name__ == "__main__":
    comm = MPI.COMM_WORLD
    player = random.Random(comm.rank)
    target = share_target(comm, 20 if comm.rank == 0 else None)
    rounds, total = play_until(comm, lambda: player.randint(0, 3), target)
    print(f"rank {comm.rank}: {total} hits after {rounds} rounds\n", end="")
