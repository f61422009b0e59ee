"""Log every dart's distance to a file. It has become slower since last month."""

import math
import os
import random
import sys
import tempfile

MOVED = None  # TODO: "user time", "system time" or "page faults"
MEANING = None  # TODO: "more arithmetic", "more memory" or "more system calls"


def last_month(darts, log):
    for x, y in darts:
        log.write(f"{math.sqrt(x * x + y * y):.3f}\n")


def today(darts, log):
    # TODO: fix the change that cost the time, and keep what the log says
    hits = 0
    for x, y in darts:
        if not (0 <= x <= 1 and 0 <= y <= 1):
            raise ValueError(f"the dart at {x}, {y} is off the board")
        distance = math.hypot(x, y)
        hits += distance <= 1
        log.write(f"{distance:.3f}\n")
        log.flush()
    log.write(f"{hits} hits\n")


if __name__ == "__main__":
    version = {"last_month": last_month, "today": today}.get(sys.argv[-1])
    if version is None:
        sys.exit("Say which version to run: last_month or today.")
    with tempfile.TemporaryDirectory() as folder, open(os.path.join(folder, "log"), "w") as log:
        version(((random.random(), random.random()) for _ in range(200_000)), log)
