"""A scoreboard that takes in batches of darts until it is stopped, or for BATCHES batches."""

import argparse
import ctypes
import itertools
import math
import os
import random
import sys
import zlib


def find(table, key):
    return table.index(key)


def checksum(record):
    return zlib.crc32(repr(record).encode())


def distance(x, y):
    return math.sqrt(math.pow(x, 2) + math.pow(y, 2))


def ring_of(dart, rings):
    return find(rings, min(9, int(10 * distance(dart["x"], dart["y"]))))


def board_of(dart, boards):
    return find(boards, dart["board"])


def owner_of(dart, cards):
    return find(cards, dart["card"])


def leaders(scores):
    return sorted(scores, key=scores.get, reverse=True)[:10]


def receive(rng, boards, cards):
    return {
        "x": rng.random(),
        "y": rng.random(),
        "board": rng.choice(boards),
        "card": rng.choice(cards),
    }


def serve(batches):
    rng = random.Random(33)
    rings, boards, cards = (rng.sample(range(size), size) for size in (10, 40, 12_000))
    for _ in itertools.islice(itertools.count(), batches):
        scores, log = {}, []
        for _ in range(50):
            dart = receive(rng, boards, cards)
            ring = ring_of(dart, rings)
            board = board_of(dart, boards)
            owner = owner_of(dart, cards)
            scores[owner] = scores.get(owner, 0) + ring
            log.append(checksum((board, owner, ring)))
        log.append(checksum(leaders(scores)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("batches", type=int, nargs="?", metavar="BATCHES")
    batches = parser.parse_args().batches
    if sys.platform == "linux":  # invites samplers, as code/lesson14/attach.py does
        ctypes.CDLL(None).prctl(0x59616D61, *map(ctypes.c_long, (-1, 0, 0, 0)))
    print(f"The scoreboard is process {os.getpid()}. Ctrl-C stops it.", flush=True)
    try:
        serve(batches)
    except KeyboardInterrupt:
        print("Stopped.")
