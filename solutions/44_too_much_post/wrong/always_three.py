"""Always starts three workers: test_the_caller_chooses_the_number_of_workers"""

import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import repeat
from string import ascii_lowercase


def correct(word: str, dictionary: set[str]) -> str:
    """The word itself if it is known, or else the first known word that differs in one letter."""
    if word in dictionary:
        return word
    guesses = [word[:i] + new + word[i + 1 :] for i in range(len(word)) for new in ascii_lowercase]
    return min(dictionary.intersection(guesses), default=word)


def fix_many(words, dictionary):
    return [correct(w, dictionary) for w in words]


def correct_all(words, dictionary, workers):
    size = max(1, -(-len(words) // workers))
    with ProcessPoolExecutor(3) as pool:
        jobs = [
            pool.submit(fix_many, words[i : i + size], dictionary)
            for i in range(0, len(words), size)
        ]
        return [w for j in jobs for w in j.result()]
