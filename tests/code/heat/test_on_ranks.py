"""mpi_heat.py: the serial program's bits, from any ranks and across any interruption."""

import json
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from pilab.mpi.jobs import running_ranks
from pilab.mpi.launch import launch_command
from tests.support.cluster import on_cluster
from tests.support.commands import ROOT, eventually, python

pytestmark = pytest.mark.slow
PROGRAM = ROOT / "code/mpi_heat.py"
IN_CODE = {"PYTHONPATH": str(PROGRAM.parent)}
# Starting ranks is what takes the time, so one launch runs several command lines.
RUN_EACH = """
import contextlib, io, json, sys
from mpi4py import MPI
outcomes = []
for line in sys.argv[1:]:
    sys.argv, text, status = ["mpi_heat.py", *line.split()], io.StringIO(), 0
    with contextlib.redirect_stdout(text), contextlib.redirect_stderr(text):
        try:
            program.main()
        except SystemExit as stop:
            status = stop.code
    statuses, texts = zip(*MPI.COMM_WORLD.allgather((status, text.getvalue())))
    assert len(set(statuses)) == 1, statuses
    outcomes.append([status, "".join(texts)])
if MPI.COMM_WORLD.rank == 0:
    print(json.dumps(outcomes))
"""


def run_each(ranks, folder, *lines, program="mpi_heat", first=""):
    """The exit status and the output of each command line."""
    script = f"import {program} as program\n{first}{RUN_EACH}"
    finished = python("-c", script, *lines, ranks=ranks, cwd=folder, env=IN_CODE)
    assert finished.ok, finished.stderr
    return json.loads(finished.stdout.splitlines()[-1])


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """The bytes of a checkpoint of an 11 by 11 plate at step 20, written by two ranks."""
    folder = tmp_path_factory.mktemp("checkpoint")
    run_each(2, folder, "11 20 --checkpoint saved")
    return (folder / "saved").read_bytes()


@pytest.mark.mpi
@pytest.mark.parametrize(
    ("program", "ranks"), [("mpi_heat", 1), ("mpi_heat", 3), ("mpi_heat", 5), ("overlap_heat", 3)]
)
def test_any_ranks_give_the_serial_bits(program, ranks, saved, serial, plate_after, tmp_path):
    (tmp_path / "a:b").mkdir()  # MPI-IO reads what comes before a colon as a kind of file system
    (tmp_path / "a:b/saved").write_bytes(saved)
    runs = [(1, 3), (2, 5), (5, 9), (13, 0), (13, 30), (643, 3)]
    lines = [f"{n} {steps} --save {n}-{steps}.npy" for n, steps in runs]
    resumed = [f"11 {steps} --checkpoint a:b/saved --save 11-{steps}.npy" for steps in (20, 31, 40)]
    outcomes = run_each(ranks, tmp_path, *lines, *resumed, program=program)
    for (n, steps), (_, text) in zip([*runs, (11, 20), (11, 31), (11, 40)], outcomes, strict=True):
        plate = plate_after(n, steps)
        assert np.load(tmp_path / f"{n}-{steps}.npy").tobytes() == plate.tobytes()
        whole = serial.summarise(np.pad(plate, 1), range(n))
        assert serial.report("mpi", [whole], steps, 0, 0).splitlines()[0] in text
    assert [re.search(r"computed (\d+)", text)[1] for _, text in outcomes[-3:]] == ["0", "11", "9"]
    assert not list(tmp_path.rglob("*.part*"))


def test_a_checkpoint_from_release_0_2_0_is_resumed(plate_after, tmp_path):
    (tmp_path / "saved").write_bytes((ROOT / "tests/code/heat/checkpoint-0.2.0.npy").read_bytes())
    [[status, text]] = run_each(1, tmp_path, "5 30 --checkpoint saved")
    assert status == 0 and "resuming from step 20" in text
    assert np.array_equal(np.load(tmp_path / "saved"), plate_after(5, 30))


def test_a_checkpoint_that_does_not_suit_is_refused_once_and_kept(saved, tmp_path):
    def flipped(place):
        changed = bytearray(saved)
        changed[place] ^= 1
        return bytes(changed)

    first, second = np.s_[128:216], np.s_[216:304]
    damaged = [b"", b"notes", saved[:-1], saved[:-32], saved[:500], saved + b"\n"]
    damaged += [flipped(place) for place in (0, 65, 128, 600, -33, -32, -24, -23, -20, -16, -8)]
    damaged += [saved[:128] + saved[second] + saved[first] + saved[304:]]
    cases = [("11 30", content, "is damaged") for content in damaged]
    cases += [("12 30", saved, "holds a 11 by 11 plate"), ("11 19", saved, "past STEPS")]
    for number, (_, content, _) in enumerate(cases):
        (tmp_path / str(number)).write_bytes(content)
    lines = [f"{sizes} --checkpoint {number}" for number, (sizes, _, _) in enumerate(cases)]
    for number, (status, text) in enumerate(run_each(2, tmp_path, *lines)):
        _, content, message = cases[number]
        assert status == 1 and text.count(message) == 1, (number, text)
        assert (tmp_path / str(number)).read_bytes() == content


def test_bad_input_gets_one_message(tmp_path):
    cases = {
        "5": "required: STEPS",
        "0 5": "whole number",
        "1e6 1": "Not enough memory",
        "5 1e15 --checkpoint missing/saved": "No such file",
        "5 1e15 --checkpoint .": "is a folder",
        "5 1e15 --checkpoint a.npy --save ./a.npy": "different names",
    }
    outcomes = run_each(2, tmp_path, *cases)
    for message, (status, text) in zip(cases.values(), outcomes, strict=True):
        assert status and text.count(message) == 1, text


@pytest.mark.mpi
def test_a_write_that_fails_on_one_rank_keeps_the_old_checkpoint(saved, tmp_path):
    (tmp_path / "saved").write_bytes(saved)
    limit = """import resource; from mpi4py import MPI
if MPI.COMM_WORLD.rank == 1:
    resource.setrlimit(resource.RLIMIT_FSIZE, (700, 700))
"""
    [[status, text]] = run_each(2, tmp_path, "11 30 --checkpoint saved", first=limit)
    assert status == 1 and text.count("Cannot write saved") == 1
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [saved]


def test_a_stop_file_makes_the_run_save_and_end(saved, plate_after, tmp_path):
    (tmp_path / "saved").write_bytes(saved)
    (tmp_path / "saved.stop").touch()
    stopped, resumed = run_each(2, tmp_path, *["11 50 --checkpoint saved"] * 2)
    assert stopped[0] == 3 and "stopped at step 21" in stopped[1]
    assert resumed[0] == 0 and "resuming from step 21" in resumed[1]
    assert np.array_equal(np.load(tmp_path / "saved"), plate_after(11, 50))


@pytest.mark.mpi
@pytest.mark.parametrize("moment", ["heat.saving.write_at", "os.replace"])
def test_a_kill_in_the_middle_of_a_save_loses_nothing(moment, saved, plate_after, tmp_path):
    (tmp_path / "saved").write_bytes(saved)
    script = f"""import os, mpi_heat, heat.saving
{moment} = lambda *_: os.kill(os.getpid(), 9)
mpi_heat.main()"""
    arguments = ["-c", script, 11, 30, "--checkpoint", "saved"]
    assert not python(*arguments, ranks=2, cwd=tmp_path, env=IN_CODE).ok
    assert (tmp_path / "saved").read_bytes() == saved and list(tmp_path.glob("*.part"))
    run_each(1, tmp_path, "11 30 --checkpoint saved")
    assert np.array_equal(np.load(tmp_path / "saved"), plate_after(11, 30))
    assert [path.name for path in tmp_path.iterdir()] == ["saved"]


def test_a_long_run_saves_as_it_goes(plate_after, tmp_path):
    def step_saved():
        return path.exists() and int.from_bytes(path.read_bytes()[-16:-8], "little")

    path = tmp_path / "saved"
    command = launch_command([sys.executable, PROGRAM, "400", "1e9", "--checkpoint", path], 1)
    with running_ranks(command, stdout=subprocess.DEVNULL):
        assert eventually(step_saved, 90)
    [[status, text]] = run_each(2, tmp_path, f"400 {step_saved() + 1} --checkpoint saved")
    assert status == 0 and "computed 1 steps" in text


def test_the_film_shows_a_missing_halo(tmp_path):
    def last_frame(*options):
        arguments = [ROOT / "code/animate_heat.py", 6, 2, "film.gif", *options]
        finished = python(*arguments, ranks=2, cwd=tmp_path)
        assert finished.ok, finished.stderr
        with Image.open(tmp_path / "film.gif") as film:
            film.seek(2)
            return np.array(film.convert("RGB"), dtype=int)

    assert np.abs(last_frame() - last_frame("--no-halo")).max() > 20


@pytest.mark.rare
@pytest.mark.cluster
def test_a_plate_too_large_for_one_node_runs_saves_and_resumes_on_five(plate_after, tmp_path):
    """One copy of the plate, 135 MB, is more than a node has."""
    heat = f'"{sys.executable}" "{PROGRAM}" 4200'
    hosts = ",".join(f"node0{number}" for number in range(1, 6))
    script = f"""! mpirun -n 1 --host node01 {heat} 1 &&
        mpirun -n 5 --host {hosts} {heat} 0 --checkpoint saved &&
        mpirun -n 5 --host {hosts} {heat} 2 --checkpoint saved --save plate.npy"""
    finished = on_cluster(script, "--nodes", 5, "--memory", "128MB", cwd=tmp_path)
    assert finished.ok, finished.stdout + finished.stderr
    assert np.array_equal(np.load(tmp_path / "plate.npy"), plate_after(4200, 2))


@pytest.mark.cluster
@pytest.mark.mpi
def test_a_folder_that_the_nodes_do_not_share_is_refused():
    heat = f'"{sys.executable}" "{PROGRAM}" 9 1e15 --save /dev/shm/plate.npy'
    finished = on_cluster(f"mpirun -n 2 --host node01,node02 {heat}", "--nodes", 2)
    assert not finished.ok and finished.stderr.count("node02 does not see the same folder") == 1


@pytest.mark.rare
@pytest.mark.cluster
def test_a_warned_job_saves_and_submits_the_next(workspace):
    """Slurm's own warning: with a limit of a minute, it is due at once, and comes within 30 s."""
    script = """
        sbatch --time=1 --nodes=1 code/lesson23/heat_job.sh 40 1e12
        until grep -qs "resuming from" work/heat.out; do sleep 0.2; done
        scancel --name=heat
    """
    finished = on_cluster(script, "--nodes", 2, cwd=workspace)
    log = (workspace / "work/heat.out").read_text()
    assert finished.ok, log
    assert re.findall(r"stopped at step (\d+)", log) == re.findall(r"from step (\d+)", log)
