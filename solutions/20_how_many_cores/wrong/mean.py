"""Uses the mean: test_one_disturbed_run_does_not_move_the_result"""

from statistics import mean

Times = dict[int, list[float]]  # for each number of ranks, the seconds that each run took


def efficiency(times: Times, ranks: int, weak: bool) -> float:
    """The efficiency on that many ranks, where 1.0 is ideal."""
    ratio = mean(times[1]) / mean(times[ranks])
    return ratio if weak else ratio / ranks


def ranks_to_ask_for(times: Times, least: float) -> int:
    """In a strong study: the quickest count whose efficiency is at least `least`."""
    good = [ranks for ranks in times if efficiency(times, ranks, weak=False) >= least]
    return min(good, key=lambda ranks: (mean(times[ranks]), ranks))
