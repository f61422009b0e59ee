import json
import re
import signal
import subprocess
import venv
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from pilab.base.errors import UsageError
from pilab.base.processes import running
from pilab.cli.app import build_app
from pilab.measure.compare.runs import TimedCommand
from tests.support.commands import PILAB, eventually, pilab, processes_mentioning


@pytest.fixture
def compare(tmp_path, monkeypatch):
    """The command, called in this process."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(build_app("compare"), ["compare", *map(str, words)])


@pytest.fixture
def sleeps_are_exact(monkeypatch):
    """Commands really run, but take what they sleep and 10 ms, however busy the machine is."""
    real = TimedCommand.run

    def run(subject, memory=None):
        slept = re.search(r"sleep (\S+);", subject.command)
        return replace(real(subject, memory), seconds=0.01 + (float(slept[1]) if slept else 0))

    monkeypatch.setattr(TimedCommand, "run", run)
    monkeypatch.setattr("pilab.measure.compare.saved.YARDSTICK", "true")


def test_json_gives_the_verdict_and_the_time_of_a_over_that_of_b(compare, sleeps_are_exact):
    done = compare("sleep 0.01; echo 7", "echo 7", "--same", r"\d", "--json")
    found = json.loads(done.stdout)
    assert (done.exit_code, found["verdict"], found["result"]) == (0, "faster", ["7"])
    assert [found["speedup"], *found["interval"], found["confidence"]] == [2, 2, 2, 0.99]
    assert list(found) == [
        *["verdict", "speedup", "interval", "confidence", "within_10_percent", "moved", "cause"],
        *["a", "b", "result", "python"],
    ]
    assert (set(found["a"]["seconds"]), set(found["b"]["seconds"])) == ({0.02}, {0.01})


@pytest.mark.parametrize("few", [["--runs", 3], ["--budget", 0.001]])
def test_three_runs_are_allowed_and_the_report_says_how_little_they_show(few, compare):
    report = " ".join(compare("true", "true", *few).stdout.split())
    assert "timed runs 3 3" in report
    assert "rough interval" in report
    assert "1 time in 4" in report


def test_the_report_says_what_was_the_same(compare):
    commands = [f"echo {number} | tee out" for number in ("1.0", "1.0000001")]
    done = compare(
        *commands, "--same", ".+", "--same-file", "out", "--tolerance", 1e-6, "--runs", 3
    )
    assert "printed, within 1e-06: 1.0\nEvery run wrote the same out, within 1e-06." in done.stdout


def test_python_means_the_chosen_one_even_where_it_has_another_name(compare, tmp_path):
    venv.create("mine", symlinks=True)
    real = Path("mine/bin/python").resolve()
    for link in list(Path("mine/bin").glob("python*")):
        link.unlink()
    Path("mine/bin/python3.x").symlink_to(real)
    job = "python -c 'import sys; print(sys.prefix)'"
    done = compare(
        "--python", "mine/bin/python3.x", "--same", ".+", "--save", "a", "--runs", 3, job
    )
    saved = json.loads(Path("a").read_text())
    assert (saved["result"], "numpy" in saved["versions"]) == ([str(tmp_path / "mine")], False)
    assert f"({tmp_path}/mine/bin/python3.x)" in done.stdout


def test_the_table_has_every_row_and_a_command_in_it_stays_text(compare):
    done = compare("true [red] \x1b[2J", "true", "--runs", 8)
    assert r"A: true [red] \x1b[2J" in done.stdout
    for row in ("median time", "middle half", "peak memory", "page faults", "99% interval"):
        assert row in done.stdout


def test_a_command_that_fails_on_a_later_run_is_not_timed(tmp_path):
    done = pilab("compare", "true", "echo >> runs; test $(wc -l < runs) -lt 4", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "B failed (exit status 1)" in done.stderr


def test_different_results_stop_the_comparison_at_the_warm_up(tmp_path):
    done = pilab("compare", "echo 3.14 | tee -a runs", "echo 3.15", "--same", ".+", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "B printed '3.15'" in done.stderr
    assert (tmp_path / "runs").read_text() == "3.14\n3.14\n"


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        (["true"], "Give two commands"),
        (["python", "a.py", "python", "b.py"], "in quotes"),
        (["mpirun", "-n", "2"], "in quotes"),
        (["true", " "], "empty"),
        (["true", "true", "--timeout", "nan"], "above 0"),
        (["--save", "x.json", "true", "true"], "give one command"),
        (["--save", ".", "true"], "needs a file's name"),
        (["--against", "absent.json", "true"], "--save absent.json"),
        (["--against", "HEAD", "true"], "git cannot use this folder"),
        (["true", "true", "--tolerance", "1e-6"], "Add --same"),
        (["true", "true", "--same", "x", "--tolerance", "5"], "relative difference"),
        (["true", "true", "--atol", "1e-6"], "Add --same"),
        (["true", "true", "--same", "x", "--atol", "nan"], "from 0 up"),
        (["true", "true", "--same-file", "."], "not a file"),
        (["--save", "x.json", "--same-file", "out", "true"], "holds no files"),
    ],
)
def test_a_wrong_call_is_told_the_fix(arguments, told, compare):
    error = compare(*arguments).exception
    assert isinstance(error, UsageError)
    assert told in str(error)


def test_against_exits_1_only_for_a_slow_down_or_another_result(compare, sleeps_are_exact):
    saving = compare("--save", "old.json", "--same", r"\d", "sleep 0.01; echo 7", "--runs", 3)
    assert saving.exit_code == 0
    assert json.loads(Path("old.json").read_text())["versions"]["numpy"]
    quicker = compare("--against", "old.json", "echo 7", "--runs", 3)
    assert quicker.exit_code == 0
    assert "REVISION" in quicker.stdout
    slower = compare("--against", "old.json", "sleep 0.04; echo 7", "--runs", 3, "--json")
    assert (slower.exit_code, json.loads(slower.stdout)["verdict"]) == (1, "slower")
    assert "The saved run printed '7'" in str(compare("--against", "old.json", "echo 8").exception)


def stop_a_comparison(folder, number):
    """Signal a comparison whose first run has begun to replace the user's file."""
    (folder / "out.txt").write_text("mine")
    job = f"echo half > out.txt; touch started; sleep 600; : {folder}"
    command = [*PILAB, "compare", "--same-file", "out.txt", job, "true"]
    with running(command, cwd=folder, stderr=subprocess.DEVNULL) as child:
        assert eventually((folder / "started").exists, 120)
        child.send_signal(number)
        status = child.wait(60)
    assert eventually(lambda: not processes_mentioning(folder))
    return status


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP, signal.SIGTERM])
def test_a_signal_ends_the_command_and_brings_the_users_file_back(number, tmp_path):
    assert stop_a_comparison(tmp_path, number) == 128 + number
    held = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert held == {"out.txt": "mine", "started": ""}


def test_after_sigkill_even_a_run_that_fails_says_where_the_users_file_is(tmp_path):
    stop_a_comparison(tmp_path, signal.SIGKILL)
    done = pilab("compare", "--same-file", "out.txt", "false", "true", cwd=tmp_path)
    assert "The out.txt that you had before it is kept as out.1.txt." in done.stderr
    assert (tmp_path / "out.1.txt").read_text() == "mine"
