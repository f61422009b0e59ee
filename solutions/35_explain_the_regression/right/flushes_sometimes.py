"""Flushes every thousand darts, for someone who watches the log."""

import math

MOVED = "System time"
MEANING = "more system calls"


def last_month(darts, log):
    for x, y in darts:
        log.write(f"{math.sqrt(x * x + y * y):.3f}\n")


def today(darts, log):
    # Unflushed lines gather in a buffer, and go to the kernel thousands of bytes at a time.
    hits = 0
    for number, (x, y) in enumerate(darts):
        if not (0 <= x <= 1 and 0 <= y <= 1):
            raise ValueError(f"the dart at {x}, {y} is off the board")
        distance = math.hypot(x, y)
        hits += distance <= 1
        print(f"{distance:.3f}", file=log, flush=number % 1000 == 0)
    log.write(f"{hits} hits\n")
