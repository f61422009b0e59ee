"""Stops at a dip: test_a_poor_count_does_not_hide_a_good_one_after_it"""

from statistics import median

Times = dict[int, list[float]]  # for each number of ranks, the seconds that each run took


def efficiency(times: Times, ranks: int, weak: bool) -> float:
    """The efficiency on that many ranks, where 1.0 is ideal."""
    ratio = median(times[1]) / median(times[ranks])
    return ratio if weak else ratio / ranks


def ranks_to_ask_for(times: Times, least: float) -> int:
    """In a strong study: the quickest count whose efficiency is at least `least`."""
    for ranks in sorted(times):
        if efficiency(times, ranks, False) < least:
            break
        best = ranks
    return best
