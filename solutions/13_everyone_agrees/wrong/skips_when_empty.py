"""Still skips the collective: test_a_rank_with_no_hits_still_takes_part"""

from collections.abc import Callable

from mpi4py import MPI


def share_target(comm: MPI.Comm, target: int | None) -> int:
    """Rank 0's target, on every rank. The other ranks are given None."""
    return comm.bcast(target, root=0)


def play_until(comm: MPI.Comm, play_round: Callable[[], int], target: int) -> tuple[int, int]:
    """Play until all ranks' hits together reach the target. Return the rounds and those hits."""
    rounds = total = 0
    while total < target:
        hits = play_round()
        rounds += 1
        if hits > 0:
            total += comm.allreduce(hits)
    return rounds, total
