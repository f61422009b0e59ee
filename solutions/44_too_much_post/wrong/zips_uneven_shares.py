"""Loses the words that are left over: test_a_text_of_any_length_is_corrected_as_before"""

from concurrent.futures import ProcessPoolExecutor
from string import ascii_lowercase


def correct(word: str, dictionary: set[str]) -> str:
    """The word itself if it is known, or else the first known word that differs in one letter."""
    if word in dictionary:
        return word
    guesses = [word[:i] + new + word[i + 1 :] for i in range(len(word)) for new in ascii_lowercase]
    return min(dictionary.intersection(guesses), default=word)


def correct_some(words, dictionary):
    return [correct(word, dictionary) for word in words]


def correct_all(words, dictionary, workers):
    with ProcessPoolExecutor(workers) as pool:
        jobs = [pool.submit(correct_some, words[i::workers], dictionary) for i in range(workers)]
        return [word for row in zip(*[job.result() for job in jobs]) for word in row]
