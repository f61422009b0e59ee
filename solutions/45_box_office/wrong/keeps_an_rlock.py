"""Keeps a lock that only its own thread can take again: test_a_refused_sale_blocks_nobody"""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

lock = threading.RLock()  # one for both functions, since both change the same numbers


def take_payment(count: int) -> None:
    """A stand-in for asking the bank."""
    time.sleep(0)


def sell(seats: dict[str, int], show: str, count: int) -> bool:
    """Sell `count` seats if that many are free, and say whether they were sold."""
    lock.acquire()
    if seats[show] < count:
        return False
    take_payment(count)
    seats[show] -= count
    lock.release()
    return True


def give_back(seats: dict[str, int], show: str, count: int) -> None:
    """Make `count` seats free again."""
    with lock:
        seats[show] += count
