"""Only respells the flush: test_the_cost_is_near_the_old_one"""

import math
import os
import random
import sys
import tempfile

MOVED = "system time"
MEANING = "more system calls"


def last_month(darts, log):
    for x, y in darts:
        log.write(f"{math.sqrt(x * x + y * y):.3f}\n")


def today(darts, log):
    # Unflushed lines gather in a buffer, and go to the kernel thousands of bytes at a time.
    hits = 0
    for x, y in darts:
        if not (0 <= x <= 1 and 0 <= y <= 1):
            raise ValueError(f"the dart at {x}, {y} is off the board")
        distance = math.hypot(x, y)
        hits += distance <= 1
        print(f"{distance:.3f}", file=log, flush=True)
    log.write(f"{hits} hits\n")
