"""Semicolons on both sides keep one name from matching part of another."""

Stacks = dict[str, int]  # "main;play;throw": the number of samples with that stack


def own_samples(stacks: Stacks, function: str) -> int:
    """The samples in which the function itself was running."""
    return sum(n for stack, n in stacks.items() if f";{stack}".endswith(f";{function}"))


def total_samples(stacks: Stacks, function: str) -> int:
    """The samples in which it, or anything that it had called, was running."""
    return sum(n for stack, n in stacks.items() if f";{function};" in f";{stack};")


def best_speed_up(stacks: Stacks, function: str) -> float:
    """The program's speed-up if calls to the function took no time at all."""
    return 1 / (1 - total_samples(stacks, function) / sum(stacks.values()))
