"""Keeps the lock after a KeyError: test_an_unknown_show_blocks_nobody"""

import threading
import time

lock = threading.Lock()  # one for both functions, since both change the same numbers


def take_payment(count: int) -> None:
    """A stand-in for asking the bank."""
    time.sleep(0)


def sell(seats: dict[str, int], show: str, count: int) -> bool:
    """Sell `count` seats if that many are free, and say whether they were sold."""
    with lock:  # the test and the change belong together
        if seats[show] < count:
            return False
        take_payment(count)
        seats[show] -= count
        return True


def give_back(seats: dict[str, int], show: str, count: int) -> None:
    """Make `count` seats free again."""
    lock.acquire()
    seats[show] += count
    lock.release()
