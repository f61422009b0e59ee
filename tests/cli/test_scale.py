import csv
import os
import pty
import shlex
import signal
import subprocess
import venv
from pathlib import Path

import psutil
import pytest
from typer.testing import CliRunner

from pilab.base.errors import UsageError
from pilab.base.processes import run, running
from pilab.cli.app import build_app
from pilab.cli.scale import _piped_input
from pilab.measure.nodes import open_survey
from pilab.mpi.launch import launch_environment
from pilab.mpi.threads import VARIABLES
from tests.support.cluster import on_cluster
from tests.support.commands import PILAB, ROOT, eventually, processes_mentioning

PI = ROOT / "code" / "mpi_numpi.py"
STARTS_MPI = "python -c 'from mpi4py import MPI'"
QUICK = ["--repeats", "1", "--no-warm-up", "--cores", "2"]
TOOK = ["--time-from", r"took (\S+)"]


@pytest.fixture
def scale(tmp_path, monkeypatch):
    """In this process, so that matplotlib is imported once. The ranks are real."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(build_app("scale"), ["scale", *map(str, words)])


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines())) if path.exists() else []


def table(output):
    lines = [line.split() for line in output.splitlines()]
    return {int(line[0]): line for line in lines if line[5:6] and line[5] == "to"}


@pytest.mark.mpi
def test_a_study_of_real_ranks_gives_a_table_a_csv_and_a_plot(scale, tmp_path):
    result = scale("--ranks", "2,1", "--repeats", 1, "--no-warm-up", "--", "python", PI, "1e5")
    assert result.exit_code == 0, result.output
    assert list(table(result.output)) == [1, 2]
    stored = rows(tmp_path / "scaling.csv")
    assert [(row["ranks"], row["status"]) for row in stored] == [("1", "ok"), ("2", "ok")]
    assert (tmp_path / "scaling.png").read_bytes().startswith(b"\x89PNG")
    assert table(scale("--replot", "scaling.csv").output) == table(result.output)
    assert sorted(path.name for path in tmp_path.iterdir()) == ["scaling.csv", "scaling.png"]


def test_repeats_are_interleaved_after_a_warm_up_and_weak_work_grows(scale, tmp_path):
    script = "echo {size} >>log; echo took 1; echo took {ranks}"
    options = ["--weak", "--size", "1e3", "--no-mpirun", "--cores", 2, "--plot", "a.svg", *TOOK]
    result = scale(*options, "--", "sh", "-c", script)
    sizes = [int(size) // 1000 for size in (tmp_path / "log").read_text().split()]
    assert sizes == [4, 1, 2, 4, 4, 2, 1, 1, 2, 4]
    assert " ".join(table(result.output)[2]) == "2 2 3 2.000 2.000 to 2.000 1.00 50%"
    assert table(result.output)[4][-1] == "*"
    assert "Overhead: 2 ranks took 100% longer" in result.output
    assert result.stderr.startswith("1/10  4 ranks, 4.00 s (warm-up)\n2/10  1 rank")
    assert "% serial" not in result.output + (tmp_path / "a.svg").read_text()
    assert "More ranks than real cores" in (tmp_path / "a.svg").read_text()


def test_a_failed_run_is_reported_and_never_averaged_in(scale, tmp_path):
    script = "echo took 1; test {ranks} = 1 || mkdir once || { echo took 99; exit 3; }"
    result = scale("-n", "1,2", "--no-mpirun", "--no-warm-up", *TOOK, "--", "sh", "-c", script)
    assert result.exit_code == 1
    assert table(result.output)[2][2:7] == ["1", "1.000", "1.000", "to", "1.000"]
    assert "2 runs on 2 ranks: exit status 3" in result.output
    assert "mkdir" in result.output.partition("ended with")[2]
    assert [row["seconds"] for row in rows(tmp_path / "scaling.csv")].count("") == 2


def test_a_count_that_hangs_is_ended_and_not_tried_again(scale, tmp_path):
    script = f"sleep 100; echo {tmp_path}/{{ranks}}"
    result = scale("-n", 2, "--no-mpirun", "--timeout", 0.2, "--", "sh", "-c", script)
    assert "1 run on 2 ranks: timed out" in result.output
    assert "No run worked" in str(result.exception)
    assert not processes_mentioning(f"{tmp_path}/2")


def test_a_run_that_prints_without_end_is_stopped(scale, monkeypatch):
    monkeypatch.setattr("pilab.measure.output.MAX_OUTPUT_BYTES", 10**6)
    assert "1 run on 1 rank: printed over" in scale("-n", 1, "--no-mpirun", "yes", "{ranks}").output


@pytest.mark.parametrize(
    ("setting", "threads", "told"),
    [("A=1", "1,1", "one BLAS and OpenMP"), ("OMP_NUM_THREADS={ranks}", "2,", "your OMP_NUM")],
)
def test_ranks_get_one_thread_unless_the_user_chose(scale, monkeypatch, setting, threads, told):
    for name in VARIABLES:
        monkeypatch.delenv(name, raising=False)
    script = "echo $OMP_NUM_THREADS,$OPENBLAS_NUM_THREADS > seen"
    result = scale(*QUICK, "-n", 2, "--no-mpirun", "env", "N={ranks}", setting, "sh", "-c", script)
    assert Path("seen").read_text() == f"{threads}\n"
    assert told in result.output


@pytest.mark.slow
def test_piped_input_reaches_the_ranks(tmp_path):
    script = f"seq 100 | {shlex.join([*PILAB, 'scale', *QUICK])} -n 1 sh -c 'wc -l > seen'"
    assert run(["sh", "-c", script], cwd=tmp_path, timeout=120).ok
    assert int((tmp_path / "seen").read_text()) == 100


def test_input_that_cannot_be_read_as_under_nohup_is_no_input(monkeypatch):
    with open(os.devnull, "w") as unreadable:
        monkeypatch.setattr("sys.stdin", unreadable)
        assert _piped_input() is None


def test_a_host_that_is_down_is_named_before_any_run_though_the_cores_are_given(scale, monkeypatch):
    Path("ssh").write_text("#!/bin/sh\necho Connection refused >&2; exit 255\n")
    Path("ssh").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path.cwd()), prepend=":")
    error = scale(*QUICK, "-n", 1, "--hosts", "127.0.0.2", "true").exception
    assert "ssh server is down" in str(error)
    assert not Path("scaling.csv").exists()


@pytest.mark.mpi
def test_the_chosen_python_runs_and_is_named_and_is_told_what_it_lacks(scale, tmp_path):
    venv.create("mine", symlinks=True)
    job = "import sys; open('seen', 'w').write(sys.prefix)"
    result = scale(*QUICK, "-n", 1, "--python", "mine", "python", "-c", job)
    assert Path("seen").read_text() == str(tmp_path / "mine")
    for output in (result.output, scale("--replot", "scaling.csv").output):
        assert f"({tmp_path}/mine/bin/python)" in output
    assert "needs mpi4py" in str(scale(*QUICK, "--python", "mine", "python", PI).exception)


def test_an_earlier_study_is_kept(scale, tmp_path):
    for name in ["scaling.csv", "scaling.png"]:
        (tmp_path / name).write_text("mine")
    assert scale("-n", 1, "--no-mpirun", "--", "echo", "{ranks}").exit_code == 0
    assert [(tmp_path / f"scaling.1.{end}").read_text() for end in ["csv", "png"]] == ["mine"] * 2


@pytest.mark.parametrize("picture", ["a.svg", "a.pdf"])
def test_the_same_plot_again_makes_no_copy(scale, tmp_path, picture):
    Path("a.csv").write_text("ranks,seconds\n1,2\n")
    assert [scale("--replot", "a.csv", "--plot", picture).exit_code for _ in range(2)] == [0, 0]
    assert {path.name for path in tmp_path.iterdir()} == {"a.csv", picture}


@pytest.mark.parametrize(
    ("content", "cause"),
    [("x =\xa01".encode(), "non-breaking space"), ("# Café".encode("cp1252"), "not UTF-8")],
)
def test_a_fault_in_the_script_that_cannot_be_seen_is_named(scale, content, cause):
    Path("job.py").write_bytes(content)
    assert cause in str(scale("--", "python", "-O", "job.py").exception)
    assert not Path("scaling.csv").exists()


@pytest.mark.slow
def test_ctrl_c_keeps_what_was_measured_and_a_terminal_shows_progress(tmp_path):
    script = f"test {{ranks}} != 3 || {{ touch waiting; sleep 100; echo {tmp_path}; }}"
    command = [*PILAB, "scale", "-n", "1-3", "--no-mpirun", "--no-warm-up", "sh", "-c", script]
    screen, terminal = pty.openpty()
    env = {**launch_environment(), "TERM": "xterm"}
    with running(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, stderr=terminal) as child:
        assert eventually((tmp_path / "waiting").exists, 60)
        child.send_signal(signal.SIGINT)
        printed = child.communicate(timeout=120)[0].decode()
    assert child.returncode == 130
    assert b"2/9" in os.read(screen, 100_000)
    assert list(table(printed)) == [1, 2]
    assert len(rows(tmp_path / "scaling.csv")) == 2
    assert (tmp_path / "scaling.png").exists()
    assert not processes_mentioning(tmp_path)
    os.close(screen), os.close(terminal)


@pytest.mark.parametrize(
    ("words", "fix"),
    [
        ("", "Give either a command"),
        ("--replot a.csv -- true", "Give either a command"),
        ("--ranks 0,1 -- true", "whole numbers from 1"),
        ("--ranks 4-1 -- true", "whole numbers from 1"),
        ("--ranks 1,4000 -- true", "would overload"),
        ("--ranks 1 2 4 -- true", "commas"),
        ("-- mpirun -n 2 true", "Leave out mpirun"),
        ("-- absent.py", "Put python before it"),
        ("--size 5 -- true", "go together"),
        ("--size 1.5 -- echo {size}", "whole number"),
        ("--no-mpirun -- true", "{ranks}"),
        ("--time-from ( -- true", "not a regular expression"),
        ("--time-from s -- true", "needs one"),
        ("--timeout nan -- true", "above 0"),
        ("--output mine.py -- true", "names a CSV"),
        ("--plot a.gif -- true", "names a .png"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(scale, tmp_path, words, fix):
    error = scale(*words.split()).exception
    assert isinstance(error, UsageError)
    assert fix in str(error)
    assert not list(tmp_path.iterdir())


@pytest.mark.placement
@pytest.mark.cluster
@pytest.mark.parametrize(
    "start",
    ["pilab scale --hosts node01:4,node02:4,node03:4", "salloc -N3 -n12 pilab scale"],
    ids=["ssh", "slurm"],
)
def test_the_practice_clusters_nodes_have_only_this_machines_cores(start, tmp_path):
    options = "--ranks 9 --repeats 1 --no-warm-up -- sh -c "
    options += shlex.quote(f"hostname >>$(hostname).log; {STARTS_MPI}")
    finished = on_cluster(f"{start} {options}", cwd=tmp_path)
    assert finished.ok, finished.stderr
    assert len(list(tmp_path.glob("node0?.log"))) == 3
    [nine] = (int(row["cores"]) for row in rows(tmp_path / "scaling.csv"))
    assert 1 <= nine <= min(9, psutil.cpu_count(logical=False))


@pytest.mark.cluster
def test_each_paced_node_is_a_core_of_its_own_to_scale_and_to_nodes(tmp_path):
    script = f"pilab scale --hosts node[01-03] -n 3,4 --repeats 1 --no-warm-up {STARTS_MPI}"
    script += " && pilab nodes --hosts node[01-03] --rounds 2 --json > nodes.json"
    finished = on_cluster(script, "--paced", cwd=tmp_path)
    assert finished.ok, finished.stderr
    assert [row["cores"] for row in rows(tmp_path / "scaling.csv")] == ["3", "3"]
    assert [line[-1] == "*" for line in table(finished.stdout).values()] == [False, True]
    assert "no Pi's timings" in finished.stdout
    nodes = open_survey(tmp_path / "nodes.json").survey.nodes
    assert [(node.paced, node.shared) for node in nodes] == [(True, False)] * 3
