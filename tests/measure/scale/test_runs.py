"""Programs whose truth is known by construction, started in many ways."""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import run
from pilab.base.progress import Step
from pilab.measure.scale import StudyPlan, open_study, run_study
from pilab.measure.scale.feed import feed_from
from pilab.measure.scale.guard import guarded
from pilab.measure.scale.runs import measure

FAILS = """#!{python}
import sys
{early}
from mpi4py import MPI
if MPI.COMM_WORLD.rank == 1:
    {late}
MPI.COMM_WORLD.Barrier()
"""
LAUNCHED_AS_1 = "os.environ.get('PMI_RANK', os.environ.get('PMIX_RANK')) == '1'"


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def runs_of(command, ranks=(2,), stdin=None, repeats=1, **options):
    plan = StudyPlan(shlex.split(command), ranks, repeats, warm_up=False, timeout=30, **options)
    with feed_from(stdin, plan.timeout) as feed:
        return list(measure(plan, dict.fromkeys(ranks), feed))


@pytest.mark.mpi
@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "early", "late"),
    [
        ("python -O -X dev app/bad.py", "", "raise ValueError('oh dear')"),
        ("env A=1 python3 -Eum app.bad", "", "sys.exit('oh dear')"),
        ("app/bad.py", "", "raise ValueError('oh dear')"),
        ("python -I app/bad.py", f"import os; assert not {LAUNCHED_AS_1}, 'oh dear'", "pass"),
    ],
    ids=["flags", "module", "executable", "before MPI starts"],
)
def test_one_ranks_failure_ends_the_run(command, early, late):
    Path("app").mkdir()
    Path("app/bad.py").write_text(FAILS.format(python=sys.executable, early=early, late=late))
    Path("app/bad.py").chmod(0o755)
    [failed] = runs_of(command)
    assert failed.status.startswith("exit status")
    assert "runpy" not in failed.output


def test_a_stray_mpi4py_file_never_runs_in_the_scripts_place():
    Path("mpi4py.py").write_text("open('stray', 'w')")
    Path("app").mkdir()
    Path("app/good.py").write_text("from mpi4py import MPI; open('ran', 'w')")
    for command in ["python app/good.py", "python -m mpi4py app/good.py"]:
        assert [each.status for each in runs_of(command, [1])] == ["ok"]
        Path("ran").unlink()
    assert not Path("stray").exists()


SEES = "import sys; print(__name__, sys.argv[1:], sys.path[0], sys.flags, sys._xoptions)"


@pytest.mark.parametrize(
    "arguments",
    [
        "app/main.py -m x",
        "-OO -Xdev -W ignore -- app/main.py",
        "-I app/main.py",
        "-P -B app/main.py",
        "-um app.main -c",
        "-mapp.main",
        f"-c '{SEES}' one",
    ],
)
def test_a_guarded_program_sees_what_it_sees_under_plain_python(arguments):
    Path("app").mkdir()
    Path("app/main.py").write_text(SEES)
    words = [sys.executable, "-S", *shlex.split(arguments)]
    plain, ours = (run(each, timeout=60) for each in (words, guarded(words)))
    assert guarded(words) != words
    assert (ours.ok, ours.stdout) == (True, plain.stdout)


@pytest.mark.parametrize("command", ["python --version", "python -", "python -m", "grep python a"])
def test_anything_else_is_left_alone(command):
    assert guarded(command.split()) == command.split()


@pytest.mark.mpi
@pytest.mark.parametrize(
    "command",
    ["""python -c 'print(file=open("runs", "a"))  # no mpi4py'""", "sh -c 'echo >> runs'"],
)
def test_a_program_without_mpi_is_run_once_and_an_earlier_study_stays(command):
    if command.startswith("sh") and sys.platform != "linux":
        pytest.skip("only Linux lists the libraries that are loaded")
    Path("scaling.csv").write_text("mine")
    with pytest.raises(UsageError, match=r"(?s)never started MPI.*--no-mpirun"):
        run_study(StudyPlan(shlex.split(command), [2, 4]), cores=2)
    assert (Path("runs").read_text(), Path("scaling.csv").read_text()) == ("\n", "mine")


@pytest.mark.mpi
@pytest.mark.slow
def test_mpi_is_seen_inside_a_shell_script_that_hides_its_output():
    command = ["sh", "-c", "python -c 'from mpi4py import MPI' >/dev/null 2>&1"]
    assert run_study(StudyPlan(command, [2], 1, warm_up=False), cores=2).points


@pytest.mark.mpi
def test_a_failure_before_mpi_starts_is_not_called_a_program_without_mpi():
    with pytest.raises(PilabError, match=r"(?s)failed before.*No module named 'absent'"):
        run_study(StudyPlan(["python", "-c", "import absent"], [2]), cores=2)


COUNT = "sh -c 'touch started; echo took $(wc -l) {ranks}'"
TOOK = {"time_from": re.compile(r"took +(\S+)"), "mpirun": False}


def test_every_run_gets_the_whole_input_though_it_comes_late():
    producer = os.popen("until [ -e started ]; do sleep 0.01; done; seq 70000")
    with producer:
        runs = runs_of(COUNT, [1, 2], producer.fileno(), repeats=2, **TOOK)
        assert [each.seconds for each in runs] == [70_000] * 4


def test_a_pipe_that_stays_silent_does_not_hold_up_a_program_that_never_reads():
    ours, theirs = os.pipe()
    assert [each.seconds for each in runs_of("echo took {ranks}", [2], ours, **TOOK)] == [2]
    os.close(ours), os.close(theirs)


def test_input_without_end_is_refused(monkeypatch):
    monkeypatch.setattr("pilab.measure.scale.feed.MAX_INPUT_BYTES", 10**6)
    with open("/dev/zero", "rb") as zeros, pytest.raises(UsageError, match="did not end"):
        list(runs_of(COUNT, [1], zeros.fileno(), **TOOK))


def test_a_time_is_found_before_megabytes_of_other_output():
    command = "sh -c 'echo took {ranks}; yes | head -c 3000000'"
    assert [each.seconds for each in runs_of(command, **TOOK)] == [2]


@pytest.mark.mpi
def test_a_notebook_gets_the_serial_fraction_that_a_program_was_built_with():
    program = "from mpi4py import MPI; print('took', 2 + 8 / MPI.COMM_WORLD.size)"
    plan = StudyPlan(
        ["python", "-c", program], [1, 2], 1, warm_up=False, time_from=TOOK["time_from"]
    )
    seen = []
    result = run_study(plan, "study.csv", cores=2, progress=seen.append)
    assert result.law.serial == pytest.approx(0.2)
    assert seen == [Step("1 rank, 10.00 s", 1, 2), Step("2 ranks, 6.00 s", 2, 2)]


@pytest.mark.parametrize(("load", "is_fitted"), [(0, True), (100, False)])
def test_other_programs_load_is_watched_between_runs(monkeypatch, load, is_fitted):
    monkeypatch.setattr("pilab.measure.scale.study.count_cores", lambda _plan, ranks: ranks)
    monkeypatch.setattr("os.sched_getaffinity", lambda _pid: {0, 1}, raising=False)
    monkeypatch.setattr("psutil.cpu_percent", lambda *_, **__: [load, load, 0, 0])
    plan = StudyPlan(["echo", "took", "2", "{ranks}"], [1, 2], 1, warm_up=False, **TOOK)
    assert bool(run_study(plan).law) == bool(open_study("scaling.csv").law) == is_fitted
