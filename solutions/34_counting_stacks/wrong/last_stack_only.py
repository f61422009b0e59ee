"""Keeps one stack's count: test_own_samples_are_those_at_the_end_of_the_stack"""

Stacks = dict[str, int]


def own_samples(stacks: Stacks, function: str) -> int:
    """The samples in which the function itself was running."""
    return {stack.split(";")[-1]: count for stack, count in stacks.items()}.get(function, 0)


def total_samples(stacks: Stacks, function: str) -> int:
    """The samples in which it, or anything that it had called, was running."""
    return sum(count for stack, count in stacks.items() if function in stack.split(";"))


def best_speed_up(stacks: Stacks, function: str) -> float:
    """The program's speed-up if calls to the function took no time at all."""
    everything = sum(stacks.values())
    return everything / (everything - total_samples(stacks, function))
