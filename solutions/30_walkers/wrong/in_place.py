"""Overwrites the caller's array: test_the_states_given_are_not_changed"""

import numpy as np


def walk(state: int, wall: int, limit: int) -> int:
    """How many steps one walker takes to reach either wall; `limit` if it has not by then."""
    position = steps = 0
    while abs(position) < wall and steps < limit:
        state ^= (state << 13) & 0xFFFFFFFF  # this generator is Marsaglia's xorshift32
        state ^= state >> 17
        state ^= (state << 5) & 0xFFFFFFFF
        position += 1 if state >= 2**31 else -1
        steps += 1
    return steps


def walk_all(states: np.ndarray, wall: int, limit: int) -> np.ndarray:
    """What `walk` gives for each of the states, which are an array of uint32."""
    positions = np.zeros(len(states), np.int32)
    steps = np.zeros(len(states), np.int32)
    walking = np.ones(len(states), bool)
    for _ in range(limit):
        states ^= states << 13  # a uint32 drops the bits that do not fit
        states ^= states >> 17
        states ^= states << 5
        positions += np.where(states >= 2**31, 1, -1)
        steps += walking
        walking &= np.abs(positions) < wall  # once stopped, stopped for good
    return steps


if __name__ == "__main__":
    states = np.random.default_rng(1).integers(1, 2**32, 50_000, dtype=np.uint32)
    print(f"A walk takes {np.mean(walk_all(states, 10, 400)):.3f} steps on average")
