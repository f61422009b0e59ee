"""Takes the seats first: test_a_failed_payment_sells_nothing_and_blocks_nobody"""

import threading
import time
from concurrent.futures import ThreadPoolExecutor


def take_payment(count: int) -> None:
    """A stand-in for asking the bank."""
    time.sleep(0)


guard = threading.RLock()


def sell(seats, show, count):
    with guard:
        if seats[show] < count:
            return False
        seats[show] -= count
        take_payment(count)
        return True


def give_back(seats, show, count):
    with guard:
        seats[show] += count
