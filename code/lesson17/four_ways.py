"""Add up the squares of the readings in four ways, and measure the memory of each way."""

import sys
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np

BLOCK = 50_000


def all_lines() -> int:
    with open("work/readings.txt") as file:
        lines = file.readlines()
    return sum(int(line) ** 2 for line in lines)


def streamed() -> int:
    total = 0
    with open("work/readings.txt") as file:
        for line in file:
            total += int(line) ** 2
    return total


def whole_array() -> int:
    readings = np.load("work/readings.npy")
    return int((readings**2).sum())


def mapped() -> int:
    readings = np.load("work/readings.npy", mmap_mode="r")
    total = 0
    for start in range(0, len(readings), BLOCK):
        block = readings[start : start + BLOCK]
        total += int((block**2).sum())
    return total


def measure(way: Callable[[], int]) -> tuple[int, float]:
    """What it returns, and the most megabytes that it held at once."""
    tracemalloc.start()
    total = way()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return total, peak / 1e6


WAYS = [all_lines, streamed, whole_array, mapped]

if __name__ == "__main__":
    if not Path("work/readings.npy").exists():
        sys.exit("The readings are missing. First run: python code/lesson17/make_readings.py")
    for way in WAYS:
        total, peak = measure(way)
        print(f"{way.__name__:12} total {total}, peak {peak:5.2f} MB")
