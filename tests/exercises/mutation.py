"""Mutates every right answer, and lists the mutants that the checks pass.

Each needs a check, or a line in solutions/NN_name/harmless.txt under a `# reason` line.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.storage import write_whole
from pilab.course.exercises import find_exercise
from pilab.learn.grader import Grader
from tests.exercises.answers import EXERCISES, others
from tests.exercises.mutants import mutants_of
from tests.support.commands import ROOT

TIME_SCALES = (0.1, 0.3, 1)  # many mutants hang, so use the least that the answer itself can meet


def harmless(exercise):
    """Each listed mutant, with the reason above it."""
    path, reason, reasons = exercise.solutions / "harmless.txt", "", {}
    for line in path.read_text().splitlines() if path.exists() else []:
        if line.startswith("#") or not line.strip():
            reason = line.lstrip("# ")
        else:
            reasons[line.strip()] = reason
    return reasons


def mutants(exercise, with_others=True):
    """Each right answer's mutants, by the names that harmless.txt gives them."""
    started = exercise.files_of(exercise.starter)
    for answer in [exercise.solution, *others(exercise, "right") * with_others]:
        files = exercise.files_of(answer)
        sources = {place: file.read_text() for place, file in files.items()}
        for place, file in files.items():
            if file.is_relative_to(answer):
                starter = started[place].read_text() if place in started else ""
                for mutant in mutants_of(sources[place], starter, file.suffix):
                    name = f"{file.relative_to(answer.parent)}: {mutant.line}"
                    yield answer, name, sources | {place: mutant.source}


def survivors(grader, exercise, tried, folder):
    scales, path = {}, folder / exercise.answer.name
    for answer, name, sources in tried:
        if answer not in scales:
            scales[answer] = least_scale(grader, exercise, answer)
        for place, source in sources.items():
            write_whole(folder / place.relative_to(exercise.folder), source.encode())
        if grader.grade(exercise, path, warm=True, time_scale=scales[answer]).passed:
            yield name


def least_scale(grader, exercise, answer):
    for scale in TIME_SCALES:
        if grader.grade(exercise, answer, warm=True, time_scale=scale / 2).passed:
            return scale
    if grader.grade(exercise, answer).passed:
        return 1
    raise PilabError(f"{answer} does not pass.", "Fix that first.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="EXERCISE", help="default: all")
    parser.add_argument("--solutions-only", action="store_true", help="leave out right/")
    options = parser.parse_args()
    unexplained = 0
    with Grader() as grader, tempfile.TemporaryDirectory() as folder:
        for exercise in [find_exercise(ROOT, name) for name in options.names] or EXERCISES:
            tried = list(mutants(exercise, not options.solutions_only))
            passed = list(survivors(grader, exercise, tried, Path(folder)))
            new = [name for name in passed if not harmless(exercise).get(name)]
            counts = f"{len(tried)} mutants, {len(passed) - len(new)} harmless, {len(new)} survive"
            print(f"{exercise.name}: {counts}", *new, sep="\n    ", flush=True)
            unexplained += len(new)
    sys.exit(bool(unexplained))


if __name__ == "__main__":
    try:
        main()
    except PilabError as error:
        sys.exit(str(error))
