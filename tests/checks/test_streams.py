"""Arithmetic on a seed and a rank is found out, if a job could be large enough to suffer."""

import pytest
from numpy.random import SeedSequence, default_rng

from pilab.checks import first_shared_stream


@pytest.mark.parametrize(
    ("seed_of", "is_shared"),
    [
        (lambda rank, seed: seed * 100 + rank, True),
        (lambda rank, seed: seed * 999_983 - rank, True),
        (lambda rank, seed: seed + 10**6 * rank, True),
        (lambda rank, seed: int(f"{seed}{rank}"), True),
        (lambda rank, seed: seed * 10**6 + rank, False),
        (lambda rank, seed: seed + 2**32 * rank, False),
        (lambda rank, seed: SeedSequence(seed, spawn_key=(rank,)), False),
    ],
)
def test_a_shared_stream_is_found(seed_of, is_shared):
    clash = first_shared_stream(lambda rank, seed, _: default_rng(seed_of(rank, seed + 1)))
    assert bool(clash) == is_shared
    if clash:
        (rank, seed, _), (other_rank, other_seed, _) = clash
        assert seed != other_seed
        assert seed_of(rank, seed + 1) == seed_of(other_rank, other_seed + 1)
