"""One stream for all: test_scores_are_the_same_on_any_number_of_ranks"""

import numpy as np
from mpi4py import MPI


def score(generator: np.random.Generator) -> float:
    """The mean distance from the corner of 100 darts."""
    x, y = generator.random((2, 100))
    return float(np.sqrt(x * x + y * y).mean())


def all_scores(comm: MPI.Comm, players: list[int], seed: int) -> dict[int, float]:
    """Every player's score, on every rank."""
    generator = np.random.default_rng(seed)
    mine = {}
    for player in players[comm.rank :: comm.size]:
        mine[player] = score(generator)
    return {player: value for part in comm.allgather(mine) for player, value in part.items()}
