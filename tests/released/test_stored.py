"""What release 0.1.0 stored opens whole. The archive holds files that it wrote, less pictures."""

import json
import tarfile
from pathlib import Path

import pytest

from pilab.classroom.membership import membership_of
from pilab.classroom.reports import read_class
from pilab.course.exercises import exercises_in
from pilab.learn.progress import ExerciseProgress, open_progress
from pilab.publish.output_folder import fill_folder
from tests.support.commands import ROOT, pilab

ARCHIVE = Path(__file__).with_name("stored-0.1.0.tar.gz")


def unpack(folder):
    with tarfile.open(ARCHIVE) as archive:
        for member in archive:
            (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / member.name).write_bytes(archive.extractfile(member).read())
    return folder


@pytest.fixture
def stored(tmp_path):
    return unpack(tmp_path)


def test_old_progress_and_class_files_open_whole(stored):
    workspace = stored / "workspace"
    written = json.loads((workspace / ".pilab/progress.json").read_text())["exercises"]
    with open_progress(workspace) as progress:
        assert progress.exercises == {
            name: ExerciseProgress(**fields) for name, fields in written.items()
        }
    assert written["02_error_bar"]["hints"] == 1
    (member,) = read_class(stored / "class", exercises_in(ROOT), 5).members
    membership = membership_of(workspace)
    assert (member.id, member.name, member.solved) == (membership.id, "Example learner", 1)


def test_an_old_measurement_is_compared_against(stored):
    finished = pilab(
        *("compare", "--json", "--runs", "8", "--against", "measurement.json", "echo 785 hits"),
        cwd=stored / "measured",
    )
    assert json.loads(finished.stdout)["a"]["command"] == "echo 785 hits", finished.stderr


@pytest.mark.parametrize(("name", "median"), [("scaling", "0.330"), ("weak", "0.105")])
def test_an_old_study_is_shown_again(stored, name, median):
    finished = pilab("scale", "--replot", f"{name}.csv", cwd=stored / "measured")
    assert finished.ok and median in finished.stdout, finished.stdout + finished.stderr


@pytest.mark.parametrize(("kind", "name"), [("site", "index.html"), ("bundle", "install.py")])
def test_an_old_generated_folder_is_known_as_ours(stored, kind, name):
    fill_folder(stored / kind, kind, {name: b"newer"})
    assert [path.name for path in (stored / kind).rglob("[!.]*") if path.is_file()] == [name]


@pytest.mark.parametrize(("number", "shows"), [(1, "0.531"), (2, "mpi_numpi.py")])
def test_an_old_profile_is_shown_again(stored, number, shows):
    finished = pilab("profile", "--open", f"profiles/mpi_numpi-{number}", cwd=stored / "measured")
    assert finished.ok and shows in finished.stdout, finished.stdout + finished.stderr
