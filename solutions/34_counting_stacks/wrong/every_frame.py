"""Counts each frame: test_a_function_that_calls_itself_counts_once_per_sample"""

Stacks = dict[str, int]  # "main;play;throw": the number of samples with that stack


def own_samples(stacks: Stacks, function: str) -> int:
    """The samples in which the function itself was running."""
    return sum(count for stack, count in stacks.items() if stack.split(";")[-1] == function)


def total_samples(stacks: Stacks, function: str) -> int:
    """The samples in which it, or anything that it had called, was running."""
    return sum(count * stack.split(";").count(function) for stack, count in stacks.items())


def best_speed_up(stacks: Stacks, function: str) -> float:
    """The program's speed-up if calls to the function took no time at all."""
    everything = sum(stacks.values())
    return everything / (everything - total_samples(stacks, function))
