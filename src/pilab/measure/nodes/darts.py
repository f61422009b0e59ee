"""Throws darts for as many seconds as its argument says, and prints how many per second.

It runs as a script, in plain Python with no site packages, which starts at once.
"""

import random
import sys
import time


def darts_per_second(seconds: float) -> float:
    uniform = random.Random(2017).random
    thrown = hits = 0
    started = time.perf_counter()
    while (elapsed := time.perf_counter() - started) < seconds:
        for _ in range(1000):
            x, y = uniform(), uniform()
            hits += x * x + y * y <= 1.0
        thrown += 1000
    return thrown / elapsed


if __name__ == "__main__":
    print(darts_per_second(float(sys.argv[1])))
