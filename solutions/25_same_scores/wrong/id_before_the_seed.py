"""Seeds with the list [id, seed]: test_another_seed_gives_new_darts"""

import numpy as np
from mpi4py import MPI


def score(generator: np.random.Generator) -> float:
    """The mean distance from the corner of 100 darts."""
    x, y = generator.random((2, 100))
    return float(np.sqrt(x * x + y * y).mean())


def all_scores(comm: MPI.Comm, players: list[int], seed: int) -> dict[int, float]:
    """Every player's score, on every rank."""
    mine = {}
    for player in players[comm.rank :: comm.size]:
        generator = np.random.default_rng([player, seed])
        mine[player] = score(generator)
    return {player: value for part in comm.allgather(mine) for player, value in part.items()}
