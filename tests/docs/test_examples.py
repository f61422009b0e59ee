"""The manual's Python examples run as they are printed, since they are what must keep working."""

import shlex
import sys

import pytest

from pilab.course.document import read_document
from pilab.course.exercises import find_exercise
from pilab.learn.attempts import attempt
from pilab.learn.grader import grade
from pilab.mpi.cpus import read_pace
from tests.support.cluster import on_cluster
from tests.support.commands import ROOT, pilab, python

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLES = {
    page.name: "\n".join(blocks)
    for page in PAGES
    if (blocks := [b.content for b in read_document(page).blocks() if b.language == "python"])
}
NEED_NOTHING_MORE = sorted(EXAMPLES.keys() - {"checks.md", "nodes.md"})
USERS_PROGRAMS = {
    "old.py": "import time\n\ntime.sleep(0.2)\nprint('7 hits')\n",  # A clear gap needs few runs.
    "new.py": "print(3 + 4, 'hits')\n",
    "job.py": "from mpi4py import MPI\n\nMPI.COMM_WORLD.Barrier()\n",
}
RIGHT_ANSWER = """
import statistics

def median(numbers):
    return statistics.median(numbers)

def count_words(lines):
    return sum(len(line.split()) for line in lines)

def all_steps(comm, numbers):
    if comm.rank:
        comm.send(comm.rank, 0)
        return None
    return sum(numbers) + sum(comm.recv() for _ in range(1, comm.size))
"""


@pytest.mark.slow
@pytest.mark.parametrize("page", NEED_NOTHING_MORE)
def test_the_example_runs(page, workspace):
    for name, text in USERS_PROGRAMS.items():
        (workspace / name).write_text(text)
    finished = python("-c", EXAMPLES[page], cwd=workspace, timeout=600)
    assert finished.ok, finished.stderr


@pytest.mark.cluster
def test_the_survey_of_nodes_runs(tmp_path):
    command = shlex.join([sys.executable, "-c", EXAMPLES["nodes.md"]])
    finished = on_cluster(command, cwd=tmp_path, timeout=600)
    assert finished.ok and (tmp_path / "nodes.png").is_file(), finished.stderr


@pytest.mark.slow
def test_the_example_checks_pass_a_right_answer_and_fail_a_wrong_one(tmp_path):
    course, workspace = tmp_path / "ours", tmp_path / "workspace"
    assert pilab("course", "new", course).ok
    assert pilab("course", "exercise", course, "median", "--lesson", "1").ok
    (checks,) = course.glob("exercises/*/test_median.py")
    checks.write_text(EXAMPLES["checks.md"])
    next(course.glob("solutions/*/median.py")).write_text(RIGHT_ANSWER)
    assert pilab("init", workspace, "--course", course).ok
    exercise = find_exercise(workspace, "median")
    exercise.answer.write_text(RIGHT_ANSWER.replace("statistics.median", "statistics.mean"))
    assert "That is the mean" in attempt(workspace, exercise).verdict.failure.message
    verdict = grade(exercise, exercise.solution)
    assert verdict.passed, verdict.failure.message


def test_there_is_no_pace_outside_a_paced_cluster():
    assert read_pace() is None
