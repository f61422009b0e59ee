"""Keeps the first call's pool: test_the_caller_chooses_the_number_of_workers"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from string import ascii_lowercase

pool = None


def correct(word: str, dictionary: set[str]) -> str:
    """The word itself if it is known, or else the first known word that differs in one letter."""
    if word in dictionary:
        return word
    guesses = [word[:i] + new + word[i + 1 :] for i in range(len(word)) for new in ascii_lowercase]
    return min(dictionary.intersection(guesses), default=word)


def correct_all(words: list[str], dictionary: set[str], workers: int) -> list[str]:
    """Every word, corrected. `repeat` gives the same dictionary again for each word."""
    global pool
    size = max(1, len(words) // (4 * workers))  # about four chunks for each worker
    if pool is None:
        pool = ProcessPoolExecutor(workers)
    return list(pool.map(correct, words, repeat(dictionary), chunksize=size))
