"""The learners' commands, as they are typed."""

import errno
import os
import shutil
import signal

import pytest

from pilab.base import records
from pilab.base.processes import running
from pilab.course.exercises import exercises_in, find_exercise
from pilab.learn import progress as stored
from pilab.learn.workspace import init_workspace
from tests.support.commands import PILAB, ROOT, eventually

FIRST = "exercises/01_count_hits"


@pytest.fixture
def small(tmp_path, monkeypatch):
    """The current folder: a workspace of two exercises, with a path that pytest would misread."""
    folder = tmp_path / "my pilab [1] $HOME"
    for name in ("1", "2"):
        exercise = find_exercise(ROOT, name)
        copy = shutil.copytree(exercise.folder, folder / "exercises" / exercise.name)
        shutil.copyfile(exercise.starter, copy / exercise.answer.name)
    (folder / "lessons").mkdir()
    shutil.copy(ROOT / "lessons/index.md", folder / "lessons")
    monkeypatch.chdir(folder)
    return folder


def standings(workspace):
    with stored.open_progress(workspace) as progress:
        return progress.exercises


def test_check_fails_then_passes_then_moves_on(small, pilab, monkeypatch):
    find_exercise(small, "1").answer.write_text("def count_hits(x, y): return -1")
    assert "Got:          -1" in pilab("check", status=1)
    assert "tried  From darts to pi" in pilab("list")
    pilab("solution", "--apply")
    monkeypatch.chdir(small / "lessons")
    assert "an extra: The error bar" in pilab("check")
    assert "solved From darts to pi" in pilab("list")
    assert "every exercise of your course" in pilab("check")
    assert "Name the one" in pilab("reset", status=2)


def test_an_untouched_starter_is_explained_but_is_no_attempt(small, pilab):
    answer = find_exercise(small, "2").answer
    answer.write_bytes(answer.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert "Called:" in pilab("check", "2", status=1)
    assert standings(small)["02_error_bar"].attempts == 0
    assert pilab("hint").startswith("The error bar")


def test_checking_the_starter_again_and_again_says_which_file_to_edit(small, pilab):
    assert "unedited starter" not in pilab("check", "1", status=1)
    with stored.open_progress(small) as progress:
        progress.of(find_exercise(small, "1")).starter_checks = 4
    printed = pilab("check", "1", status=1)
    assert "5 times" in printed and f"{small / FIRST}/count_hits.py" in printed


def test_check_all_gives_a_line_for_each(small, pilab):
    pilab("solution", "1", "--apply")
    printed = pilab("check", "--all", status=1)
    assert "1 of 2 solved" in printed and "02_error_bar: not started" in printed


def test_checking_our_solutions_leaves_the_answer_and_the_progress(small, pilab):
    assert "2 of 2 solutions passed" in pilab("check", "--solutions")
    assert find_exercise(small, "1").is_untouched()
    assert not (small / ".pilab/progress.json").exists()


def test_a_solution_that_does_not_pass_here_is_explained(small, pilab):
    checks = "import pytest\ndef test_it_runs(learner): pytest.fail('no room')"
    find_exercise(small, "1").checks.write_text(checks)
    printed = pilab("check", "--solutions", "1", status=1)
    assert "FAIL  01_count_hits: it runs" in printed and "no room" in printed


def test_checks_that_cannot_be_imported_are_no_pass(small, pilab):
    find_exercise(small, "1").checks.write_text("import no_such_package")
    printed = pilab("check", "1", status=1)
    assert "did not run" in printed and "no_such_package" in printed


@pytest.mark.parametrize("arguments", [["999"], ["nonsense"], ["1", "--all"], ["--what"]])
def test_a_wrong_call_exits_2(small, pilab, arguments):
    assert pilab("check", *arguments, status=2)


def test_outside_a_workspace_it_says_how_to_make_one(tmp_path, pilab, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "pilab init" in pilab("check", status=2)


@pytest.mark.parametrize(
    ("name", "command", "status"),
    [("test_count_hits.py", "check", 1), ("hints.md", "hint", 1), ("README.md", "check", 1)],
)
def test_a_deleted_file_is_named_and_stops_no_list(small, pilab, name, command, status):
    (small / FIRST / name).unlink()
    for printed in (pilab(command, "1", status=status), listed := pilab("list")):
        assert f"{FIRST}/{name}" in printed and "pilab init" in printed
    assert "0 of 1 solved" in listed


def test_a_deleted_folder_is_named_and_init_restores_it(workspace, pilab, monkeypatch):
    monkeypatch.chdir(workspace)
    shutil.rmtree(FIRST)
    for printed in (pilab("list"), pilab("check", "1", status=2), pilab("hint", "1", status=2)):
        assert FIRST in printed and "pilab init" in printed
    init_workspace(workspace)
    assert "Missing" not in pilab("list")


def test_a_new_folder_is_told_which_files_it_lacks(small, pilab):
    (small / "exercises/97_mine").mkdir()
    (small / "exercises/97_mine/hints.md").touch()
    printed = pilab("list")
    for name in ("97_mine/README.md", "97_mine/test_mine.py", "solutions/97_mine"):
        assert name in printed
    assert "97_mine/README.md is missing" in pilab("check", "97", status=1)


def test_an_authors_own_exercise_takes_its_place_in_the_course(small, pilab):
    (small / "lessons/index.md").write_text("- [Mine](90_mine.md)\n")
    (small / "lessons/90_mine.md").write_text("# Lesson 90: Mine\n")
    files = {
        "exercises/100_twice/README.md": "# Twice\n**Lesson:** [Mine](../../lessons/90_mine.md) "
        "**Time:** 5 minutes",
        "exercises/100_twice/hints.md": "",
        "exercises/100_twice/twice.py": "def twice(n): return n * n",
        "exercises/100_twice/test_twice.py": "def test_it(learner):\n"
        "    learner.compare('twice', [(300,), (3,), (2,)])",
        "solutions/100_twice/twice.py": "def twice(n): return n + n",
        "solutions/100_twice/starter.txt": "",
    }
    for name, text in files.items():
        (small / name).parent.mkdir(parents=True, exist_ok=True)
        (small / name).write_text(text)
    assert [each.number for each in exercises_in(small)] == [100, 1, 2]
    assert pilab("list").split()[6:10] == ["Lesson", "90:", "Mine", "Twice"]
    assert "twice(3)" in pilab("check", status=1)
    pilab("solution", "--apply")
    assert "Next: From darts to pi (2nd of 3)" in pilab("check")


@pytest.mark.parametrize("name", ["count_hits.py.txt", "count_hits (1).py", "count_hits.py.py"])
@pytest.mark.parametrize("starter_stays", [True, False])
def test_an_answer_saved_under_another_name_is_found(small, pilab, name, starter_stays):
    answer = find_exercise(small, "1").answer
    os.utime(answer, (1, 1))
    if not starter_stays:
        answer.unlink()
    (small / FIRST / name).write_text("mine")
    printed = pilab("check", "1", status=1)
    assert name in printed and "Rename it to count_hits.py" in printed


def test_a_full_disk_still_gives_the_verdict_and_the_hints(small, pilab, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    pilab("solution", "1", "--apply")
    monkeypatch.setattr(records, "write_whole", full)
    (small / ".pilab/progress.lock").unlink()
    (small / ".pilab/progress.lock").mkdir()  # cannot be opened, as on a read-only disk
    printed = pilab("check", "1")
    assert "Solved" in printed and "not saved (No space left on device)" in printed
    assert "last hint" in pilab("hint", "1")
    assert "0 of 2 solved" in pilab("list", "--all")


def test_hints_come_one_at_a_time(small, pilab):
    shown = [pilab("hint", "1") for _ in range(4)]
    assert [text.count(": hint ") for text in shown] == [1, 2, 3, 3]
    assert "pilab solution count_hits" in shown[-1]


def test_solution_prints_the_answer_and_leaves_the_file(small, pilab):
    exercise = find_exercise(small, "1")
    assert pilab("solution", "1") == exercise.solution.read_text()
    assert exercise.is_untouched()


def test_reset_keeps_every_version(small, pilab):
    exercise = find_exercise(small, "1")
    for text in ["first", "second"]:
        exercise.answer.write_text(text)
        assert "work/kept/count_hits." in pilab("reset", "1")
        assert exercise.is_untouched()
    assert {copy.read_text() for copy in small.glob("work/kept/*")} == {"first", "second"}


def test_watch_checks_on_save(small, tmp_path):
    exercise, log = find_exercise(small, "1"), tmp_path / "log"
    with open(log, "wb") as file, running([*PILAB, "watch"], stdout=file, stderr=file) as watch:
        assert eventually(lambda: "Watching" in log.read_text())
        exercise.answer.with_suffix(".py.txt").write_text("mine")
        assert eventually(lambda: "Rename it" in log.read_text())
        exercise.answer.write_text(exercise.solution.read_text())
        assert eventually(lambda: "Solved" in log.read_text())
        watch.send_signal(signal.SIGINT)
        assert watch.wait(30) == 0


@pytest.mark.parametrize("command", [[], ["check"]])
def test_help_shows_no_value_after_a_flag(pilab, command):
    shown = pilab(*command, "--help")
    assert "--help" in shown and "bool" not in shown


def test_help_groups_the_commands(pilab):
    shown = pilab("--help")
    assert (
        shown.index("For learners")
        < shown.index(" doctor ")
        < shown.index("For measuring")
        < shown.index("For instr")
    )
