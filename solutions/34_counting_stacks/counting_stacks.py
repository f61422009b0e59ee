"""Calculate a sampler's figures from the stacks that it counted."""

Stacks = dict[str, int]  # "main;play;throw": the number of samples with that stack


def own_samples(stacks: Stacks, function: str) -> int:
    """The samples in which the function itself was running."""
    return sum(count for stack, count in stacks.items() if stack.split(";")[-1] == function)


def total_samples(stacks: Stacks, function: str) -> int:
    """The samples in which it, or anything that it had called, was running."""
    return sum(count for stack, count in stacks.items() if function in stack.split(";"))


def best_speed_up(stacks: Stacks, function: str) -> float:
    """The program's speed-up if calls to the function took no time at all."""
    everything = sum(stacks.values())
    return everything / (everything - total_samples(stacks, function))


if __name__ == "__main__":
    stacks = {"main;play;throw": 60, "main;play": 10, "main;report": 30}
    for figure in (own_samples, total_samples, best_speed_up):
        print(figure.__name__, figure(stacks, "play"))
