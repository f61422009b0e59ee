"""Score a league of darts players, with the same result on any number of ranks."""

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
        generator = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(player,)))
        mine[player] = score(generator)
    return {player: value for part in comm.allgather(mine) for player, value in part.items()}


if __name__ == "__main__":
    scores = all_scores(MPI.COMM_WORLD, [3, 14, 15, 92, 2**63 + 65], seed=2017)
    if MPI.COMM_WORLD.rank == 0:
        print(*(f"{player}: {scores[player]:.4f}" for player in sorted(scores)), sep=", ")
