"""Time one job under two names, A and B, on a machine that gets busy half-way through."""

import statistics
import threading
import timeit

ORDERS = {"all A, then all B": "A" * 12 + "B" * 12, "taking turns": "ABBA" * 6}


def job() -> int:
    return sum(n * n for n in range(500_000))


def compete(finished: threading.Event) -> None:
    """Stands in for a backup, a browser or a processor that has grown hot."""
    while not finished.is_set():
        pass


def run_times(order: str) -> list[float]:
    """The seconds that each run took."""
    finished = threading.Event()
    early = timeit.repeat(job, number=1, repeat=len(order) // 2)
    threading.Thread(target=compete, args=[finished], daemon=True).start()
    late = timeit.repeat(job, number=1, repeat=len(order) // 2)
    finished.set()
    return early + late


def speed_up(order: str, times: list[float]) -> float:
    """The median, over the pairs, of A's time over B's."""
    a, b = ([t for t, name in zip(times, order, strict=True) if name == n] for n in "AB")
    return statistics.median(x / y for x, y in zip(a, b, strict=True))


if __name__ == "__main__":
    for title, order in ORDERS.items():
        print(f"{title:18} {order}   speed-up {speed_up(order, run_times(order)):.2f}")
