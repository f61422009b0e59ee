"""The learners' commands, as they are typed."""

import signal

import pytest

from pilab.base.processes import running
from pilab.course.exercises import exercises_in, find_exercise
from tests.support.commands import PILAB, eventually, pilab


def test_check_fails_then_passes_then_moves_on(workspace):
    failed = pilab("check", cwd=workspace)
    assert failed.returncode == 1 and "01_count_hits" in failed.stdout
    assert "tried  01_count_hits" in pilab("list", cwd=workspace).stdout
    assert pilab("solution", "--apply", cwd=workspace).ok
    assert pilab("check", cwd=workspace / "lessons" / "figures").ok
    assert "solved 01_count_hits" in pilab("list", cwd=workspace).stdout
    assert pilab("check", cwd=workspace).stdout.startswith("02_")


def test_check_all_gives_a_line_for_each(workspace):
    pilab("solution", "1", "--apply", cwd=workspace)
    finished = pilab("check", "--all", cwd=workspace)
    total = len(exercises_in(workspace))
    assert finished.returncode == 1 and f"1 of {total} solved" in finished.stdout
    assert finished.stdout.count("not started") == total - 1


def test_checking_our_solutions_leaves_the_answer_and_the_progress(workspace):
    finished = pilab("check", "--solutions", "1", cwd=workspace)
    assert finished.ok and "1 of 1 solution passed" in finished.stdout
    assert find_exercise(workspace, "1").is_untouched()
    assert not (workspace / ".pilab/progress.json").exists()


def test_a_solution_that_does_not_pass_here_is_explained(workspace):
    checks = "import pytest\ndef test_it_runs(learner): pytest.fail('no room')"
    find_exercise(workspace, "1").checks.write_text(checks)
    finished = pilab("check", "--solutions", "1", cwd=workspace)
    assert finished.returncode == 1
    assert "FAIL  01_count_hits: it runs" in finished.stdout and "no room" in finished.stdout


@pytest.mark.parametrize("arguments", [["999"], ["nonsense"], ["1", "--all"], ["--what"]])
def test_a_wrong_call_exits_2(workspace, arguments):
    finished = pilab("check", *arguments, cwd=workspace)
    assert finished.returncode == 2 and "Traceback" not in finished.stderr


def test_outside_a_workspace_it_says_how_to_make_one(tmp_path):
    finished = pilab("check", cwd=tmp_path)
    assert finished.returncode == 2 and "pilab init" in finished.stderr


def test_deleted_checks_are_no_pass_and_init_restores_them(workspace):
    checks = find_exercise(workspace, "1").checks
    checks.unlink()
    finished = pilab("check", "1", cwd=workspace)
    assert finished.returncode == 1 and "pilab init" in finished.stderr
    assert pilab("init", cwd=workspace).ok and checks.exists()


def test_hints_come_one_at_a_time(workspace):
    shown = [pilab("hint", "1", cwd=workspace).stdout for _ in range(4)]
    assert [text.count(", hint ") for text in shown] == [1, 2, 3, 3]
    assert "pilab solution 1" in shown[-1]


def test_solution_prints_the_answer_and_leaves_the_file(workspace):
    exercise = find_exercise(workspace, "1")
    assert pilab("solution", "1", cwd=workspace).stdout == exercise.solution.read_text()
    assert exercise.is_untouched()


def test_reset_keeps_every_version(workspace):
    exercise = find_exercise(workspace, "1")
    for text in ["first", "second"]:
        exercise.answer.write_text(text)
        assert "work/kept/count_hits." in pilab("reset", "1", cwd=workspace).stdout
        assert exercise.is_untouched()
    assert {copy.read_text() for copy in workspace.glob("work/kept/*")} == {"first", "second"}


def test_watch_checks_on_save(workspace, tmp_path):
    exercise, log = find_exercise(workspace, "1"), tmp_path / "log"
    with open(log, "wb") as file, running([*PILAB, "watch"], cwd=workspace, stdout=file) as watch:
        assert eventually(lambda: "Watching" in log.read_text())
        exercise.answer.write_text(exercise.solution.read_text())
        assert eventually(lambda: "Solved" in log.read_text())
        watch.send_signal(signal.SIGINT)
        assert watch.wait(30) == 0


@pytest.mark.parametrize("command", [[], ["check"]])
def test_help_shows_no_value_after_a_flag(command):
    shown = pilab(*command, "--help").stdout
    assert "--help" in shown and "bool" not in shown


def test_help_groups_the_commands():
    shown = pilab("--help").stdout
    assert shown.index("For learners") < shown.index("For measuring") < shown.index("For instr")
