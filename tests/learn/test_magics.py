"""The notebooks' magics, in a real kernel."""

import base64
import sys
import threading
from pathlib import Path

import psutil
import pytest

from pilab.course.notebooks import SET_UP
from pilab.learn.workspace import init_workspace
from tests.support.commands import eventually, processes_mentioning
from tests.support.notebooks import DEADLOCK, kernel_in

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    workspace = tmp_path_factory.mktemp("magics") / "my pilab"
    init_workspace(workspace)
    with kernel_in(workspace) as kernel:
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


@pytest.mark.mpi
@pytest.mark.parametrize("start", ["%%shell\ntrue; ", "!"])
def test_the_stop_button_ends_every_rank_of_a_deadlock(kernel, tmp_path, start):
    program = tmp_path / "stuck.py"
    program.write_text(DEADLOCK)

    def interrupt():
        eventually(lambda: len(list(tmp_path.glob("waiting*"))) == 2, 120)
        psutil.Process(kernel.client.km.provisioner.pid).send_signal(2)

    threading.Thread(target=interrupt).start()
    assert "Interrupted" in kernel.run(f"{start}mpirun -n 2 python {program}")
    assert len(list(tmp_path.glob("waiting*"))) == 2
    assert eventually(lambda: not processes_mentioning(program))


def test_an_exclamation_mark_still_expands_variables_and_notes_the_status(kernel):
    assert kernel.run("def f(n):\n    !echo {n}; exit 3\nf(7)\nprint(_exit_code)") == "7\n3\n"


@pytest.mark.parametrize("option", ["", "--may-fail"])
def test_a_limit_ends_a_cell_that_hangs(kernel, option):
    assert "ended after 1 s" in kernel.run(f"%%shell {option} --limit 1\nsleep 600")
    assert kernel.stopped == (not option)


def test_a_plot_drawn_again_is_shown_alone_and_not_the_copy_kept_of_the_last(kernel):
    first, second = sorted(kernel.workspace.glob("lessons/figures/*.png"))[:2]
    for number, figure in enumerate([first, second, second, first]):
        keep = f"cp work/again.png work/again.{number}.png" if number else ""
        kernel.run(f"%%shell\n{keep}\ncp '{figure}' work/again.png")
        [shown] = kernel.cell.outputs
        assert base64.b64decode(shown.data["image/png"]) == figure.read_bytes()


def test_a_job_left_in_the_background_does_not_hold_up_the_cell(kernel):
    assert kernel.run("%%shell\nsleep 6000 &\necho done") == "done\n"


def test_a_plot_is_shown_under_the_cell_that_saved_it(kernel):
    kernel.run("%%shell\ncp lessons/figures/01_error.png work/plot.png")
    assert "image/png" in kernel.cell.outputs[0].data
    assert kernel.run("%%shell\ntrue") == ""


@pytest.mark.parametrize("name", ["work/film.gif", "work/deep/flame.svg", "photo.JPG"])
def test_other_kinds_of_picture_are_shown_too(kernel, name):
    kernel.run(f"%%shell\nmkdir -p work/deep\necho {name} > {name}")
    [shown] = kernel.cell.outputs
    assert shown.data["text/plain"] == name and any("image/" in kind for kind in shown.data)


def test_a_picture_too_large_for_a_notebook_is_named(kernel):
    said = kernel.run("%%shell\nhead -c 6000000 /dev/zero > work/long.gif")
    assert "no room to show work/long.gif" in said


@pytest.mark.parametrize(
    "source",
    [
        "%%shell\nseq 300000; echo last",
        "%%shell\nhead -c 3000000 /dev/zero | tr '\\0' x; echo last",
        "!seq 300000; echo last",
        "import sys\nfor n in range(50_000): print(n, file=sys.stderr)\nprint('last')",
        "for n in range(300): display('x' * 1000)\nprint('last')",
    ],
)
def test_a_cells_output_is_bounded_and_keeps_its_end(kernel, source):
    said = kernel.run(source)
    assert len(said) < 110_000 and said.count("left out") == 1 and said.endswith("last\n")
    assert kernel.run("print('next')") == "next\n"


@pytest.mark.parametrize("source", ["'x' * 3_000_000", "display('x' * 3_000_000)"])
def test_a_long_value_is_cut(kernel, source):
    said = kernel.run(source)
    assert 100_000 < len(said) < 101_000 and said.count("left out") == 1


def test_output_at_the_limit_is_whole_and_so_is_what_a_cell_captures(kernel):
    assert kernel.run("%%shell\nseq 1000").split() == [str(n) for n in range(1, 1001)]
    kernel.run("%%capture caught\nprint('x\\n' * 5000)")
    assert kernel.run("caught.stdout.count('x')") == "5000"


def test_output_shows_before_its_line_ends(kernel):
    seen = kernel.workspace / "work/seen"
    watcher = "import sys; shown = sys.stdout.write\n"
    watcher += f"sys.stdout.write = lambda text: open({str(seen)!r}, 'w').close() or shown(text)\n"
    until_seen = "timeout 60 sh -c 'until [ -e work/seen ]; do sleep 0.1; done'"
    said = kernel.run(f"{watcher}!printf wait; {until_seen} && echo ed")
    assert said == "waited\n"


def test_a_command_typed_as_in_a_terminal_runs_and_python_stays_python(kernel):
    assert "hint 1 of" in kernel.run("pilab hint 1")
    assert kernel.run("pilab = 3\npilab - 1") == "2"


def test_lprun_leaves_its_table_in_the_notebook(kernel):
    kernel.run("def double(x):\n    return 2 * x")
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
