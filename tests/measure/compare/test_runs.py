import shlex
import sys

import pytest

from pilab.base.errors import PilabError
from pilab.measure.compare.runs import TimedCommand
from pilab.measure.compare.same_result import SameResult
from tests.support.commands import eventually, processes_mentioning

MB = 10**6


def python(source):
    return shlex.join([sys.executable, "-S", "-c", source])


def test_peak_memory_is_the_commands_own_and_not_its_parents_or_the_last_runs():
    ballast = b"x" * (150 * MB)
    large = TimedCommand("A", python("b'x' * (60 * 10**6)") + " | cat").run()
    small = TimedCommand("B", "true").run()
    assert 60 * MB < large.peak_bytes < 90 * MB < len(ballast)
    assert small.peak_bytes < 8 * MB
    assert large.page_faults > small.page_faults


def test_waiting_shows_as_wall_time_and_voluntary_switches():
    run = TimedCommand("A", python("import time\nfor _ in range(200): time.sleep(0.002)")).run()
    assert run.seconds >= 0.4
    assert run.voluntary_switches >= 150


def test_a_command_that_reads_its_input_gets_none():
    TimedCommand("A", "cat; echo done", timeout=60, same=(same := SameResult(".+"))).run()
    assert same.result == ["done"]


def test_a_non_breaking_space_is_named_only_if_the_command_fails():
    TimedCommand("A", "echo 'a\xa0b'").run()
    with pytest.raises(PilabError, match="has a non-breaking space") as failed:
        TimedCommand("A", "echo\xa0a").run()
    assert "not found" in failed.value.details


@pytest.mark.parametrize("other", [r"caf\350", r"caf\303\251"], ids=["Latin-1", "UTF-8"])
def test_results_that_differ_only_in_bytes_that_are_not_utf_8_differ(other):
    TimedCommand("A", r"printf 'caf\351'", same=(same := SameResult(r"\w+"))).run()
    with pytest.raises(PilabError, match="results differ"):
        TimedCommand("B", f"printf '{other}'", same=same).run()


@pytest.mark.parametrize(
    ("command", "told"),
    [
        ("echo oh dear >&2; exit 3", "(?s)exit status 3.*oh dear"),
        ("echo oh dear; false", "(?s)last output was:\noh dear"),
        ("no-such-program", "(?s)127.*not found"),
        ("kill -9 $$", "SIGKILL"),
        ("kill 0", "its shell was killed"),
        ("yes", "printed over 100 MB"),
    ],
)
def test_a_failure_is_an_error_with_its_cause(command, told):
    with pytest.raises(PilabError, match=told):
        TimedCommand("A", command).run()


def test_a_command_that_hangs_is_ended(tmp_path):
    with pytest.raises(PilabError, match="raise --timeout"):
        TimedCommand("A", python(f"import time; time.sleep(600) # {tmp_path}"), timeout=0.3).run()
    assert eventually(lambda: not processes_mentioning(tmp_path))


@pytest.mark.parametrize(
    "command",
    [
        "false | cat",
        "echo 1 | false | cat",
        "false | cat; echo done",
        "false | cat && echo done",
        "(false | cat); echo done",
        "echo $(false | cat)",
        "work() { false | cat; }; work; true",
        "for _ in 1 2; do false 2>&1 | cat; done",
        "yes | head -1 | false | cat",
    ],
)
def test_a_failure_anywhere_in_a_pipeline_is_a_failure(command):
    with pytest.raises(PilabError, match=r"exit status 1, in part \d of a pipeline"):
        TimedCommand("A", command).run()


CHATTY = python("for _ in range(10**6): print(7)")


@pytest.mark.parametrize(
    "command",
    [
        "yes 7 | head -1",
        "yes | head -1 > /dev/null && echo 7",
        f"{CHATTY} | head -1",
        "echo 6 | grep -q 7 || echo 7",
        "{ false || true; } | cat; echo 7",
        "true | false; echo $((6 + $?))",
        "[[ a == a ]] && cat <(echo {7..7})",
        "echo 8 &> /dev/null; echo 7",
        "sleep 0.01 & wait; echo 7",
        "echo $((6 + $# + LINENO)) | cat",
        "sleep 600 & echo 7; kill $!",
    ],
)
def test_a_command_means_what_it_means_in_bash(command):
    TimedCommand("A", command, same=(same := SameResult(".+"))).run()
    assert same.result == ["7"]


@pytest.mark.parametrize(
    "command",
    [
        "{} &",
        "({} &); true",
        "nohup {} > /dev/null 2>&1 & disown",
        python("import os, subprocess; subprocess.Popen(os.environ['JOB'], shell=True)"),
        pytest.param(
            "setsid -f {}", marks=pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
        ),
    ],
)
def test_work_left_in_the_background_is_not_timed_and_is_ended(command, tmp_path):
    job = python(f"import time; time.sleep(600) # {tmp_path}")
    with pytest.raises(PilabError, match="running in the background"):
        TimedCommand("A", command.format(job), settings={"JOB": job}).run()
    assert eventually(lambda: not processes_mentioning(tmp_path))


@pytest.mark.mpi
def test_the_daemon_of_a_rank_started_without_mpirun_is_not_background_work():
    TimedCommand("A", f"{sys.executable} -c 'from mpi4py import MPI'").run()
