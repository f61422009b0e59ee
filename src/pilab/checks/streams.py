"""Searches for two ranks that get one random stream although their seeds differ."""

import itertools
import math
from collections.abc import Callable
from numbers import Integral
from typing import Any

MOST_RANKS, MOST_SEEDS = 10**6, 2**32
SMALL_JOB, A_SEED = 13, 2017

Owner = tuple[int, int, int]  # rank, seed, size
GeneratorOf = Callable[[int, int, int], Any]


def first_shared_stream(generator_of: GeneratorOf) -> tuple[Owner, Owner] | None:
    """Find two of (rank, seed, size) for which `generator_of` begins alike. It may give None."""
    small = itertools.product(range(SMALL_JOB), range(SMALL_JOB), [SMALL_JOB])
    owners: dict[float, Owner] = {}
    for owner in [*small, *_where_steps_meet(generator_of)]:
        if (generator := generator_of(*owner)) is not None:
            earlier = owners.setdefault(generator.random(), owner)
            if earlier[1] != owner[1]:
                return earlier, owner
    return None


def _where_steps_meet(generator_of: GeneratorOf) -> list[Owner]:
    """If NumPy is given one number that moves in even steps: two owners that would get the same."""
    given = []
    for rank, seed in [(0, A_SEED), (1, A_SEED), (0, A_SEED + 1)]:
        source = getattr(generator_of(rank, seed, SMALL_JOB), "bit_generator", None)
        number = getattr(getattr(source, "seed_seq", None), "entropy", None)
        if not isinstance(number, Integral):
            return []
        given.append(int(number))
    a_rank, a_seed = given[1] - given[0], given[2] - given[0]
    if not (a_rank and a_seed):
        return []
    step = math.gcd(a_rank, a_seed) * (1 if a_seed > 0 else -1)
    rank, seed = a_seed // step, A_SEED + a_rank // step
    if rank >= MOST_RANKS or not 0 <= seed < MOST_SEEDS:
        return []
    size = max(rank + 1, SMALL_JOB)
    return [(rank, A_SEED, size), (0, seed, size)]
