"""The answers that are kept for each exercise, and what each deserves."""

import re

from pilab.course.exercises import exercises_in
from pilab.course.material import source_files
from tests.support.commands import ROOT

EXERCISES = sorted(exercises_in(ROOT), key=lambda each: each.number)


def others(exercise, kind):
    return sorted((exercise.solutions / kind).glob(f"*{exercise.solution.suffix}"))


def text_of(answer):
    return "".join(file.read_text() for file in source_files(answer))


def named_check(wrong):
    return re.search(r"\btest_\w+", text_of(wrong))[0]


def allowed_failures(wrong):
    """The check that it names, and a timed one before that if it is near that one's bar."""
    return [named_check(wrong), *re.findall(r"may fail first: (test_\w+)", text_of(wrong))]


def uses_ranks(exercise):
    return bool(re.search(r"on_ranks\(|\branks=", exercise.checks.read_text()))
