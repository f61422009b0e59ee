"""`pilab profile`, on real ranks and under the real profilers."""

import json
import re
import shlex
import signal
import subprocess
import sys
import textwrap

import pytest

from pilab.base.processes import run, running
from pilab.cli.app import main
from tests.support.cluster import hidden, on_cluster
from tests.support.commands import PILAB, eventually, pilab, processes_mentioning, require

MODES = [pytest.param([], id="sampled"), pytest.param(["--trace"], id="traced")]
UNEVEN = """\
import time
from mpi4py import MPI
comm = MPI.COMM_WORLD
comm.Barrier()
time.sleep(1.5 if comm.rank == comm.size - 1 else 0)
comm.Barrier()
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my work").mkdir()
    return tmp_path / "my work"


def profile(folder, source, *options, arguments=()):
    (folder / "job.py").write_text(textwrap.dedent(source))
    return pilab("profile", *options, "job.py", *arguments, cwd=folder)


def table_row(output, line):
    """Least, mean, most, and the slowest rank, with its host if there are several."""
    pattern = rf"^ *[\d.]+%((?: +\d+\.\d+){{3}})  (\d+) (\S*) +{line} "
    assert (row := re.search(pattern, output, re.MULTILINE)), output
    return *map(float, row[1].split()), int(row[2]), row[3]


def seconds_at(output, line):
    """The seconds of a line of a program that ran alone."""
    assert (row := re.search(rf"^ *[\d.]+% +(\S+) +\S+  {line} ", output, re.MULTILINE)), output
    return float(row[1])


@pytest.mark.slow
def test_the_report_tells_the_rank_that_works_from_the_rank_that_waits(folder):
    source = UNEVEN + "comm.Bcast(bytearray(20_000_000))\n"
    finished = profile(folder, source, "-n", 2, "--memory")
    assert finished.ok, finished.stderr
    least, mean, most, slowest, _ = table_row(finished.stdout, 5)
    assert (slowest, mean) == (1, pytest.approx((least + most) / 2, abs=0.002))
    assert least < most and most > 1.4  # A busy machine can only make a sleep longer.
    assert table_row(finished.stdout, 6)[3] == 0
    for expected in (
        r"Rank +Total +Working +In MPI +CPU +Host",
        r"Load balance and .* busy machine."
        if "The machine was busy" in finished.stdout
        else r"Load balance \d+%, communication efficiency \d+%.",
        r" +2 +40,000,000 .* Bcast +7 +comm.Bcast.*",
        r" *40\.0 +20\.0 +20\.0 +20\.0 .* 7 +comm.Bcast.*",
        r"Process +Peak MB +Resident MB",
        r"It ran under Python 3.*",
        r"Each rank had one BLAS.*|BLAS and OpenMP threads.*",
    ):
        assert re.search(f"^{expected}$", finished.stdout, re.MULTILINE), finished.stdout
    assert pilab("profile", "--open", "profiles/job-1", cwd=folder).stdout == finished.stdout


@pytest.mark.parametrize("options", [*MODES, pytest.param(["-n", 2], marks=pytest.mark.mpi)])
def test_the_script_sees_what_it_would_under_python(folder, options):
    source = """\
        import json, os, pickle, sys
        class Point: pass
        pickle.loads(pickle.dumps(Point()))
        with open(f"seen.{os.getpid()}", "w") as file:
            json.dump([__name__, __file__, sys.argv, sys.path[0]], file)
    """
    arguments = ["-n", "3", ":", "two words", "--help", "$HOME", ""]
    finished = profile(folder, source, *options, arguments=arguments)
    assert finished.ok, finished.stderr
    seen = json.loads(next(folder.glob("seen.*")).read_text())
    assert seen == ["__main__", str(folder / "job.py"), ["job.py", *arguments], str(folder)]


def test_a_script_saved_on_windows_is_shown_line_for_line(folder):
    source = "\ufeffimport time\r\n\x0c\r\ntime.sleep(0.2)  # é \x1b[2J\r\n"
    output = profile(folder, source).stdout
    assert re.search(r" 3 +time.sleep\(0.2\)  # é \\x1b\[2J$", output, re.MULTILINE), output


def test_an_earlier_run_is_never_overwritten(folder):
    (folder / "profiles/job-7").mkdir(parents=True)
    assert "profiles/job-8/profile.html" in profile(folder, "pass").stdout
    assert not list((folder / "profiles/job-7").iterdir())


def test_a_failing_script_shows_its_own_traceback_and_keeps_its_profile(folder):
    finished = profile(folder, "import time\ntime.sleep(0.2)\n1 / 0\n")
    assert finished.returncode == 1
    assert "The script raised ZeroDivisionError." in finished.stderr
    assert 'job.py", line 3' in finished.stderr and "inside/" not in finished.stderr
    assert seconds_at(finished.stdout, 2) > 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("mode", "fault", "said"),
    [
        pytest.param([], "1 / 0", "raised ZeroDivisionError (rank 1", marks=pytest.mark.mpi),
        (["--trace"], "sys.exit(3)", "exited with status 3 (rank 1"),
        pytest.param([], "comm.Abort(4)", "called Abort (rank 1", marks=pytest.mark.mpi),
        pytest.param([], "os.kill(os.getpid(), 9)", "The job ended early", marks=pytest.mark.mpi),
    ],
)
def test_one_failing_rank_ends_the_job_and_what_was_measured_is_kept(folder, mode, fault, said):
    source = f"import os, sys\n{UNEVEN.replace('1.5', '0')}if comm.rank: {fault}\ncomm.Barrier()\n"
    finished = profile(folder, source, "-n", 2, *mode)
    assert (finished.returncode, finished.timed_out) == (1, False)
    assert said in finished.stderr and "of job.py on 2 ranks" in finished.stdout
    assert eventually(lambda: not processes_mentioning(folder))


@pytest.mark.slow
def test_the_time_limit_gives_a_report_and_status_1(folder):
    finished = profile(folder, "import time\ntime.sleep(600)\n", "--timeout", 1)
    assert finished.returncode == 1 and "not ended after 1 s" in finished.stderr
    assert "The program was working, at line 2 of job.py: time.sleep(600)" in finished.stdout
    assert not re.search(r"\b([Rr]anks?|MPI)\b", finished.stdout + finished.stderr)
    assert seconds_at(finished.stdout, 2) > 0


@pytest.mark.mpi
@pytest.mark.slow
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_ctrl_c_gives_a_report_and_no_rank_outlives_pilab(folder, ending):
    (folder / "job.py").write_text(
        "import os, time\nos.mkdir(f'at.{os.getpid()}'); time.sleep(600)\n"
    )
    command = [*PILAB, "profile", "-n", "2", "job.py"]
    with running(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as child:
        assert eventually(lambda: len(list(folder.glob("at.*"))) == 2, 90)
        child.send_signal(ending)
        printed = child.stdout.read().decode()
        assert eventually(lambda: not processes_mentioning(folder))
    if ending == signal.SIGINT:
        assert "Ranks 0 and 1: working, at line 2" in printed and "BAD TERMINATION" not in printed


@pytest.mark.slow
def test_after_ctrl_c_a_program_ends_its_pool_and_closes_its_files(folder):
    source = """\
        import multiprocessing, signal, time
        def work():
            open("started", "w"); time.sleep(600)
        ignore = (signal.SIGINT, signal.SIG_IGN)
        with open("log", "w") as log:
            with multiprocessing.get_context("fork").Pool(1, signal.signal, ignore) as pool:
                log.write("results so far")
                pool.apply(work)
    """
    (folder / "job.py").write_text(textwrap.dedent(source))
    command = [*PILAB, "profile", "job.py"]
    with running(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        assert eventually((folder / "started").exists, 90)
        child.send_signal(signal.SIGINT)
        printed = child.communicate(timeout=25)[0].decode()
    assert (child.returncode, (folder / "log").read_text()) == (130, "results so far")
    assert "The program was working" in printed and "Traceback" not in printed


@pytest.mark.slow
@pytest.mark.parametrize("when", ["before", "during"])
def test_a_full_disk_is_named_and_earlier_profiles_stay(folder, when):
    require("unshare")
    if not run(["unshare", "-rm", "true"], timeout=30).ok:
        pytest.skip("needs a mount namespace")
    fill = "cat /dev/zero >> small/fill 2>/dev/null"
    (folder / "job.py").write_text(f"import os\nos.system({fill!r})\nfrom mpi4py import MPI\n")
    steps = [
        "mkdir small; mount -t tmpfs -o size=1m none small",
        "mkdir small/job-1; echo earlier > small/job-1/job.json",
        fill if when == "before" else "true",
        shlex.join([*PILAB, "profile", "-o", "small", "-n", "2", "job.py"]),
        "echo status $?; cat small/*/job.json",
    ]
    finished = run(["unshare", "-rm", "sh", "-c", "\n".join(steps)], cwd=folder, timeout=120)
    assert finished.stdout == "status 1\nearlier\n"
    assert re.search("is full|No space left", finished.stderr), finished.stderr
    assert "mpirun" not in finished.stderr and "Traceback" not in finished.stderr


@pytest.mark.slow
@pytest.mark.parametrize("options", MODES)
def test_numba_compiles_a_function_and_that_is_set_apart(folder, options):
    pytest.importorskip("numba")
    (folder / "kernel.py").write_text("def f(n):\n    n *= n\n    return n + 0\n")
    finished = profile(folder, "import kernel, numba\nprint(numba.njit(kernel.f)(4))", *options)
    assert finished.ok and finished.stdout.startswith("16\n"), finished.stderr
    assert "Numba's compiling" in finished.stdout


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["absent.py"], "There is no file absent.py"),
        (["python", "job.py"], "Leave out `python`"),
        (["broken.py"], "Python cannot read broken.py"),
        (["pasted.py"], "Line 2 of pasted.py has a non-breaking space"),
        (["-m", "pasted"], "has a non-breaking space"),
        (["latin.py"], "latin.py is not UTF-8 text"),
        (["wide.py"], "wide.py is not UTF-8 text"),
        (["-n", "0", "job.py"], "-n must be from 1"),
        (["--timeout", "nan", "job.py"], "--timeout must be"),
        (["-m", "job.py"], "There is no module job.py"),
        (["-m", "email"], "has no __main__.py"),
        (["adder"], "pilab profile -m adder"),
        (["adder/__main__.py"], "pilab profile -m adder"),
        (["--include", "absent", "job.py"], "no package, file or folder absent"),
        (["--sample", "--trace", "job.py"], "Choose one"),
        (["--python", "absent", "job.py"], "no Python at absent"),
        (["cut.ipynb"], "not a whole notebook"),
        (["--open", "adder"], "holds no profile"),
    ],
)
def test_a_bad_command_is_refused_before_anything_runs(
    folder, arguments, said, monkeypatch, capsys
):
    (folder / "job.py").touch()
    (folder / "cut.ipynb").write_text('{"cells": [')
    (folder / "broken.py").write_text("def f(:\n")
    (folder / "pasted.py").write_text("# harmless\xa0here\nx =\xa01\n")
    (folder / "latin.py").write_text("x = 1\ny = 2\n# Café\n", encoding="cp1252")
    (folder / "wide.py").write_text("x = 1\n", encoding="utf-16")
    (folder / "adder").mkdir()
    (folder / "adder/__main__.py").write_text("from . import core\n")
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "argv", ["pilab", "profile", *arguments])
    with pytest.raises(SystemExit) as stop:
        main()
    assert stop.value.code == 2 and said in capsys.readouterr().err
    assert not (folder / "profiles").exists()


@pytest.mark.parametrize("variable", ["MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK"])
def test_mpirun_before_pilab_is_named_as_the_mistake(folder, variable, monkeypatch, capsys):
    (folder / "job.py").touch()
    monkeypatch.chdir(folder)
    monkeypatch.setenv(variable, "0")
    monkeypatch.setattr(sys, "argv", ["pilab", "profile", "job.py"])
    with pytest.raises(SystemExit) as stop:
        main()
    assert stop.value.code == 2 and "Leave out `mpirun`" in capsys.readouterr().err


@pytest.mark.cluster
@pytest.mark.parametrize(
    "command",
    [
        pytest.param("pilab profile --hosts node01,node02 job.py", marks=pytest.mark.mpi),
        "pilab profile --sample --hostfile hosts job.py",
        pytest.param(
            "salloc -Q -w node01,node02 -N2 -n2 pilab profile job.py", marks=pytest.mark.mpi
        ),
    ],
)
def test_the_slowest_host_is_named_across_a_cluster(folder, command):
    (folder / "job.py").write_text(UNEVEN)
    (folder / "hosts").write_text("node01 slots=1\r\nnode02:1\r\n")
    finished = on_cluster(command, "--nodes", 2, cwd=folder)
    assert finished.ok, finished.stderr
    assert table_row(finished.stdout, 5)[3:] == (1, "node02")
    assert table_row(finished.stdout, 6)[3:] == (0, "node01")
    assert "Rank 0 waited for rank 1 on node02, which was working on line 5" in finished.stdout


@pytest.mark.cluster
def test_a_host_that_does_not_share_the_folder_is_named(folder):
    (folder / "job.py").write_text(UNEVEN)
    (folder / "profiles").mkdir()
    command = "pilab profile --hosts node01,node02 job.py"
    faults = {"node02": hidden(folder / "profiles")}
    finished = on_cluster(command, "--nodes", 2, cwd=folder, faults=faults)
    assert (
        finished.returncode == 1 and "node02 cannot take part: it does not see" in finished.stderr
    )
