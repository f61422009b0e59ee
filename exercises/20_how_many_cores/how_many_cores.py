"""From the times of a scaling study to a request for cores."""

from statistics import median

Times = dict[int, list[float]]  # for each number of ranks, the seconds that each run took


def efficiency(times: Times, ranks: int, weak: bool) -> float:
    """The efficiency on that many ranks, where 1.0 is ideal."""
    return None  # TODO: compare with the time on one rank


def ranks_to_ask_for(times: Times, least: float) -> int:
    """In a strong study: the quickest count whose efficiency is at least `least`."""
    return None  # TODO: choose a number of ranks


if __name__ == "__main__":
    made_up = {1: [60, 61, 95], 2: [32, 31, 33], 4: [18, 17, 19], 8: [12, 13, 12], 16: [14, 14, 15]}
    for ranks in made_up:
        print(f"{ranks:2} ranks: efficiency {efficiency(made_up, ranks, weak=False)}")
    print("Ask for", ranks_to_ask_for(made_up, 0.7))
