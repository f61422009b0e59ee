"""Goes through the study from the fewest cores, with whole-number arithmetic."""


def jobs_needed(minutes: int, limit: int, overhead: int) -> int:
    """How many jobs it takes to do that many minutes of computing."""
    return -(-minutes // (limit - overhead))


def core_hours(cores: int, minutes: int, node_cores: int) -> float:
    """The price of holding that many cores, in whole nodes, for that long."""
    return minutes * (cores + -cores % node_cores) / 60


def choose(
    study: dict[int, int], budget: float, limit: int, overhead: int, node_cores: int
) -> tuple[int, int] | None:
    """The (cores, jobs) of the fastest run within the budget, or None."""
    best, least = None, float("inf")
    for cores in sorted(study):
        jobs = jobs_needed(study[cores], limit, overhead)
        total = study[cores] + jobs * overhead
        if total < least and core_hours(cores, total, node_cores) <= budget:
            best, least = [cores, jobs], total
    return best
