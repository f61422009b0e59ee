import json
import signal
import subprocess

import pytest

from pilab.base.processes import running
from tests.support.commands import PILAB, eventually, pilab, processes_mentioning


def test_json_gives_the_verdict_and_the_time_of_a_over_that_of_b():
    done = pilab("compare", "sleep 0.15; echo 7", "echo 7", "--same", r"\d", "--json")
    found = json.loads(done.stdout)
    assert (done.returncode, found["verdict"], found["result"]) == (0, "faster", ["7"])
    assert 1 < found["interval"][0] <= found["speedup"] <= found["interval"][1]
    assert found["a"]["median_seconds"] >= 0.15
    assert found["a"]["counters"]["cycles"] or found["a"]["hardware"]["cycles"]["reason"]


def test_the_table_has_every_row_and_a_command_in_it_stays_text():
    done = pilab("compare", "true [red] \x1b[2J", "true", "--runs", 8)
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
    assert (tmp_path / "runs").read_text() == "3.14\n"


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
    ],
)
def test_a_wrong_call_is_told_the_fix(arguments, told, tmp_path):
    done = pilab("compare", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert told in done.stderr


@pytest.mark.slow
def test_against_exits_1_only_for_a_slow_down_or_another_result(tmp_path):
    def compare(*arguments):
        return pilab("compare", *arguments, cwd=tmp_path, timeout=300)

    assert compare("--save", "old.json", "--same", r"\d", "sleep 0.2; echo 7").ok
    assert json.loads((tmp_path / "old.json").read_text())["versions"]["numpy"]
    quicker = compare("--against", "old.json", "echo 7", "--runs", 8)
    assert quicker.ok
    assert "weaker than an interleaved run" in quicker.stdout
    slower = compare("--against", "old.json", "sleep 1.5; echo 7", "--runs", 8, "--json")
    assert (slower.returncode, json.loads(slower.stdout)["verdict"]) == (1, "slower")
    assert "The saved run printed '7'" in compare("--against", "old.json", "echo 8").stderr


def test_ctrl_c_ends_the_command_being_timed(tmp_path):
    command = [*PILAB, "compare", f"touch started; sleep 600; : {tmp_path}", "true"]
    with running(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as child:
        assert eventually((tmp_path / "started").exists, 120)
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == 130
    assert eventually(lambda: not processes_mentioning(tmp_path))
