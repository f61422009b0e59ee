"""Philox takes a 128-bit key: room for the seed and the id side by side."""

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
        generator = np.random.Generator(np.random.Philox(key=seed << 64 | player))
        mine[player] = score(generator)
    return {player: value for part in comm.allgather(mine) for player, value in part.items()}
