"""Refuses a sale if the lock is held for long: test_no_sale_and_no_return_is_lost"""

import threading
import time
from concurrent.futures import ThreadPoolExecutor


def take_payment(count: int) -> None:
    """A stand-in for asking the bank."""
    time.sleep(0)


guard = threading.Lock()


def sell(seats, show, count):
    if not guard.acquire(timeout=5):
        return False
    try:
        if seats[show] < count:
            return False
        take_payment(count)
        seats[show] -= count
        return True
    finally:
        guard.release()


def give_back(seats, show, count):
    with guard:
        seats[show] += count
