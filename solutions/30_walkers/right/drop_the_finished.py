"""Random walkers, each with a generator of its own."""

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
    steps = np.full(len(states), limit)
    who, position = np.arange(len(states)), np.zeros(len(states), int)
    for step in range(1, limit + 1):
        states = states ^ (states << 13)
        states = states ^ (states >> 17)
        states = states ^ (states << 5)
        position = position + 2 * (states >> 31).astype(int) - 1
        going = abs(position) < wall
        steps[who[~going]] = step
        who, position, states = who[going], position[going], states[going]
    return steps
