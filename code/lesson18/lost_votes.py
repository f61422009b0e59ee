"""Four threads count votes into one tally: first with no lock, then with one."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

BOXES = [["yes"] * 250_000] * 4
tally = {"yes": 0}
lock = threading.Lock()


def worth(vote: str) -> int:
    return 1 if vote == "yes" else 0


def count(box: list[str]) -> None:
    for vote in box:
        tally["yes"] += worth(vote)


def count_with_lock(box: list[str]) -> None:
    for vote in box:
        with lock:
            tally["yes"] += worth(vote)


def counted_by(counter: Callable[[list[str]], None]) -> int:
    tally["yes"] = 0
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(counter, BOXES))
    return tally["yes"]


if __name__ == "__main__":
    for counter in [count, count, count, count_with_lock]:
        print(f"{counter.__name__:16}{counted_by(counter):9} votes")
