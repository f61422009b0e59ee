"""The notebooks' magics, in a real kernel."""

import sys
import threading
from pathlib import Path

import psutil
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from pilab.course.notebooks import SET_UP
from pilab.learn.workspace import init_workspace
from tests.support.commands import eventually
from tests.support.notebooks import bare_environment, client_for, printed

pytestmark = pytest.mark.slow


class Kernel:
    def __init__(self, client, workspace):
        self.client, self.workspace = client, workspace

    def run(self, source):
        self.client.nb.cells = [new_code_cell(source)]
        self.cell = self.client.execute_cell(self.client.nb.cells[0], 0)
        return printed(self.cell)

    @property
    def stopped(self):
        return any(output.output_type == "error" for output in self.cell.outputs)


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("magics") / "my pilab"
    init_workspace(workspace)
    client = client_for(new_notebook(), workspace / "notebooks", allow_errors=True)
    with client.setup_kernel(env=bare_environment()):
        kernel = Kernel(client, workspace)
        assert "Ready" in kernel.run(SET_UP)
        yield kernel


def test_each_cell_starts_at_the_top_of_the_workspace_with_the_kernels_python(kernel):
    kernel.run("%%shell\ncd code")
    folder, python = kernel.run("%%shell\npwd -P\ncommand -v python").splitlines()
    assert Path(folder) == kernel.workspace
    assert Path(python).parent == Path(sys.executable).parent


def test_a_failing_command_stops_the_cell_and_run_all_without_a_traceback(kernel):
    said = kernel.run("%%shell\necho before >&2\n(exit 3)\necho after")
    assert kernel.stopped
    assert said == "before\nThe cell stopped: a command ended with exit status 3."


def test_an_exercise_fails_then_passes_and_never_stops_run_all(kernel):
    check = "%%shell --may-fail\npilab check 1"
    assert "Not yet" in kernel.run(check) and not kernel.stopped
    kernel.run("%%shell\npilab solution 1 --apply")
    assert "Solved" in kernel.run(check)


@pytest.mark.mpi
def test_mpirun_starts_real_ranks_and_leaves_the_rest_of_the_cell_to_run(kernel):
    kernel.run("from mpi4py import MPI")  # which would make Open MPI's mpirun exit silently
    rank = "from mpi4py import MPI; c = MPI.COMM_WORLD; n = c.allreduce(1); c.rank or print(n)"
    assert kernel.run(f"%%shell\nmpirun -n 3 python -c '{rank}'\necho after") == "3\nafter\n"


def test_the_stop_button_ends_all_that_the_cell_started(kernel):
    note = kernel.workspace / "work/pid"

    def interrupt():
        eventually(lambda: note.exists() and note.read_text(), 120)
        psutil.Process(kernel.client.km.provisioner.pid).send_signal(2)

    threading.Thread(target=interrupt).start()
    assert "Interrupted" in kernel.run("%%shell\nsleep 600 &\nsleep 1\necho $! >work/pid\nwait")
    assert eventually(lambda: not psutil.pid_exists(int(note.read_text())))


def test_a_job_left_in_the_background_does_not_hold_up_the_cell(kernel):
    assert kernel.run("%%shell\nsleep 6000 &\necho done") == "done\n"


def test_a_plot_is_shown_under_the_cell_that_saved_it(kernel):
    kernel.run("%%shell\ncp lessons/figures/01_error.png work/plot.png")
    assert "image/png" in kernel.cell.outputs[0].data
    assert kernel.run("%%shell\ntrue") == ""


def test_lprun_leaves_its_table_in_the_notebook(kernel):
    kernel.run("%load_ext line_profiler\ndef double(x):\n    return 2 * x")
    said = kernel.run("%lprun -f double double(1)")
    assert "% Time" in said and "return 2 * x" in said


def test_saving_keeps_a_copy_only_of_what_was_edited_outside_the_cell(kernel):
    path, kept = kernel.workspace / "work/a.py", kernel.workspace / "work/kept/a.1.py"
    kernel.run("%%save work/a.py\nfirst = '{x} $HOME'")
    assert path.read_text() == "first = '{x} $HOME'\n"
    assert kernel.run("%%save work/a.py\nsecond") == "Saved work/a.py\n"
    path.write_text("mine")
    assert "kept in work/kept/a.1.py" in kernel.run("%%save work/a.py\nsecond")
    assert (kept.read_text(), path.read_text()) == ("mine", "second\n")


@pytest.mark.parametrize(
    ("source", "advice"), [("%%shell ls\nls", "lines below"), ("%%save\nx", "name of a file")]
)
def test_a_mistyped_first_line_is_explained(kernel, source, advice):
    assert advice in kernel.run(source)
