"""How much a class server takes from anyone."""

import threading
import time
from collections import Counter

from werkzeug.exceptions import TooManyRequests

MAX_LEARNERS = 500
MAX_CONNECTIONS = 1_000  # A browser may hold six.
MAX_REQUEST_BYTES = 50_000  # A report on every exercise is about 15 kB.
SENDS_A_MINUTE = 60  # These are the reports, votes and hands from one learner.
REQUESTS_A_MINUTE = 12_000  # These come from one address, which browser seats share.


class RateLimit:
    """Counts afresh each minute, so that it holds no more than a minute's senders."""

    def __init__(self, a_minute: int, what: str) -> None:
        self._a_minute, self._what = a_minute, what
        self._counts: Counter[str] = Counter()
        self._began = time.monotonic()
        self._lock = threading.Lock()

    def count(self, sender: str) -> None:
        with self._lock:
            if (now := time.monotonic()) - self._began >= 60:
                self._counts, self._began = Counter(), now
            self._counts[sender] += 1
            if self._counts[sender] > self._a_minute:
                cause = f"That is over {self._a_minute:,} {self._what} in a minute."
                raise TooManyRequests(cause, retry_after=int(self._began + 61 - now))
