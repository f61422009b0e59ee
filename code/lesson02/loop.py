"""Estimate pi one dart at a time, in a script that has no functions."""

import random

hits = 0
for _ in range(300_000):
    x, y = random.random(), random.random()
    if x * x + y * y <= 1:
        hits += 1
print(4 * hits / 300_000)
