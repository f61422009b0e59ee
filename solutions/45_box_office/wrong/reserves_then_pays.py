"""Pays outside the lock: test_a_failed_payment_costs_no_other_visitor_a_seat"""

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
        seats[show] -= count
    try:
        take_payment(count)
    except Exception:
        give_back(seats, show, count)
        raise
    return True


def give_back(seats: dict[str, int], show: str, count: int) -> None:
    """Make `count` seats free again."""
    with lock:
        seats[show] += count
