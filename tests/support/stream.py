"""The vectors of docs/stream.md, read from the page itself, and a plain reading of its rules."""

import re

import numpy as np

from tests.support.commands import ROOT

PAGE = (ROOT / "docs" / "stream.md").read_text()
VECTORS = [
    tuple(int(cell.replace(",", "")) for cell in row)
    for row in re.findall(r"^\| ([\d,]+) \| ([\d,]+) \| ([\d,]+) \|$", PAGE, re.MULTILINE)
]
HITS = {(seed, samples): hits for seed, samples, hits in VECTORS}
WORD = 2**64 - 1


def hits_by_definition(seed, block, darts):
    """In Python's own integers, sharing no code with the kernels."""
    a, b, c, _ = map(int, np.random.Philox(key=seed, counter=block).random_raw(4))
    hits = 0
    for counter in range(1, darts + 1):
        t = (a + b + counter) & WORD
        a, b, c = b ^ (b >> 11), (c * 9) & WORD, ((c << 24 | c >> 40) + t) & WORD
        hits += (t >> 33) ** 2 + (t & 0x7FFFFFFF) ** 2 < 2**62
    return hits


def hits_printed(finished):
    assert finished.ok, finished.stderr
    (hits,) = re.findall(r"(\d+) hits", finished.stdout)
    return int(hits)
