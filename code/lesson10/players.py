"""Six players throw 100,000 darts each. Their scores are shared out among the ranks."""

import argparse

import numpy as np
from mpi4py import MPI

SEED = 2017
PLAYERS = [7, 12, 40, 2**32 + 7, 9_007_199_254_740_993, 2**64 - 1]  # their ids


def stream(key: int) -> np.random.Generator:
    """Random numbers that depend on the seed and the key, and on nothing else."""
    return np.random.default_rng(np.random.SeedSequence(SEED, spawn_key=(key,)))


def score(generator: np.random.Generator) -> int:
    x, y = generator.random((2, 100_000))
    return int(np.count_nonzero(x * x + y * y <= 1))


def by_rank(comm: MPI.Comm, players: list[int]) -> dict[int, int]:
    generator = stream(comm.rank)
    return {player: score(generator) for player in players[comm.rank :: comm.size]}


def by_position(comm: MPI.Comm, players: list[int]) -> dict[int, int]:
    mine = list(enumerate(players))[comm.rank :: comm.size]
    return {player: score(stream(position)) for position, player in mine}


def by_id(comm: MPI.Comm, players: list[int]) -> dict[int, int]:
    return {player: score(stream(player)) for player in players[comm.rank :: comm.size]}


def main() -> None:
    ways = {"rank": by_rank, "position": by_position, "id": by_id}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("key", choices=ways, help="what chooses a player's random numbers")
    parser.add_argument("--without", type=int, metavar="ID", help="a player who stays at home")
    options = parser.parse_args()
    comm = MPI.COMM_WORLD
    present = [player for player in PLAYERS if player != options.without]
    parts = comm.gather(ways[options.key](comm, present), root=0)
    if parts is not None:
        scores = {player: hits for part in parts for player, hits in part.items()}
        print(f"-n {comm.size}:", *(scores.get(player, "    -") for player in PLAYERS))


if __name__ == "__main__":
    main()
