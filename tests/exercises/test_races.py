"""A check can only make a race likely, so these need a quiet machine, and stay out of .ci/run."""

import pytest

from pilab.learn.grader import Grader
from tests.exercises.answers import EXERCISES

EMPTIED_TOO_LATE = """\
from mpi4py import MPI

def write_rows(comm, path, rows):
    start = sum(comm.allgather(rows.nbytes)[: comm.rank])
    file = MPI.File.Open(comm, path, MPI.MODE_WRONLY | MPI.MODE_CREATE)
    if comm.rank == 0:
        open(path, "wb").close()
    file.Write_at(start, rows.copy())
    file.Close()
"""


@pytest.mark.rare
def test_a_file_that_rank_0_empties_while_others_write_is_refused(tmp_path):
    (exercise,) = (each for each in EXERCISES if each.topic == "one_file")
    (answer := tmp_path / exercise.answer.name).write_text(EMPTIED_TOO_LATE)
    with Grader() as grader:
        failure = grader.grade(exercise, answer).failure
    assert "emptied the file after" in " ".join(failure.message.split())
