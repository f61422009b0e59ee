"""Tries the lock again and again, and sleeps in between."""

import threading
import time

lock = threading.Lock()


def take_payment(count: int) -> None:
    """A stand-in for asking the bank."""
    time.sleep(0)


def sell(seats: dict[str, int], show: str, count: int) -> bool:
    """Sell `count` seats if that many are free, and say whether they were sold."""
    while not lock.acquire(blocking=False):
        time.sleep(0.05)
    try:
        if seats[show] < count:
            return False
        take_payment(count)
        seats[show] -= count
        return True
    finally:
        lock.release()


def give_back(seats: dict[str, int], show: str, count: int) -> None:
    """Make `count` seats free again."""
    with lock:
        seats[show] += count
