"""Blames the input check: test_a_dart_off_the_board_is_still_refused"""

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
        distance = math.hypot(x, y)
        hits += distance <= 1
        log.write(f"{distance:.3f}\n")
    log.write(f"{hits} hits\n")
