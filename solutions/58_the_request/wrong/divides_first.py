"""Rounds a price to just over the budget: test_rounding_puts_no_run_over_the_budget"""


def jobs_needed(minutes, limit, overhead):
    return len(range(0, minutes, limit - overhead))


def core_hours(cores, minutes, node_cores):
    return (cores + -cores % node_cores) * (minutes / 60)


def choose(study, budget, limit, overhead, node_cores):
    runs = []
    for cores, minutes in sorted(study.items()):
        jobs = jobs_needed(minutes, limit, overhead)
        total = minutes + jobs * overhead
        if core_hours(cores, total, node_cores) > budget:
            continue
        runs.append((total, cores, jobs))
    return min(runs)[1:] if runs else None
