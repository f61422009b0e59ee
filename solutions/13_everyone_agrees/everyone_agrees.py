"""Play rounds of darts as a team, until the team's hits reach a target."""

import random
from collections.abc import Callable

from mpi4py import MPI


def share_target(comm: MPI.Comm, target: int | None) -> int:
    """Rank 0's target, on every rank. The other ranks are given None."""
    return comm.bcast(target, root=0)  # the root sends and the others receive, in the same call


def play_until(comm: MPI.Comm, play_round: Callable[[], int], target: int) -> tuple[int, int]:
    """Play until all ranks' hits together reach the target. Return the rounds and those hits."""
    rounds = total = 0
    while total < target:
        hits = play_round()
        rounds += 1
        # Every rank calls it, even to add 0, and every rank gets the sum that ends the loop.
        total += comm.allreduce(hits)
    return rounds, total


if __name__ == "__main__":
    comm = MPI.COMM_WORLD
    player = random.Random(comm.rank)
    target = share_target(comm, 20 if comm.rank == 0 else None)
    rounds, total = play_until(comm, lambda: player.randint(0, 3), target)
    print(f"rank {comm.rank}: {total} hits after {rounds} rounds\n", end="")
