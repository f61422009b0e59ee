"""Runs that hang, fail or are repeated, and the command itself."""

import json
from pathlib import Path

import pytest

from pilab.verify.picture.terminal import text_picture
from pilab.verify.run import verify
from tests.support.browser import chromium, watched_page
from tests.support.commands import pilab, processes_mentioning

pytestmark = pytest.mark.slow
START = "from mpi4py import MPI; comm = MPI.COMM_WORLD\n"
COLLECTS = """\
if comm.rank:
    comm.send(comm.rank, 0)
else:
    got = [comm.recv() for _ in range(2)]
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def verified(text, ranks=2, timeout=120, **options):
        Path("program.py").write_text(START + text)
        return verify("program.py", ranks=ranks, timeout=timeout, **options)

    return verified


@pytest.mark.mpi
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("comm.ssend(1, 0)", "rank 0 waits in ssend for itself"),
        ("comm.send(1, 1, 7) if not comm.rank else comm.recv(None, 0, 8)", "with tag 7, but"),
        ("comm.rank or comm.Dup().allreduce(1)", "rank 1 reached the end without calling Dup"),
        (
            "comm.send(1, 0) if comm.rank else MPI.Request.waitall([comm.irecv(), comm.irecv()])",
            "waits in waitall, but rank 1 reached the end",
        ),
        (
            "import threading; threading.Thread(target=comm.recv).start()",
            "each receives before it sends",
        ),
    ],
)
def test_a_deadlock_ends_the_job_and_is_explained(run, text, words):
    (finding,) = run(text).findings
    assert (finding.kind, finding.severity) == ("deadlock", "error")
    assert words in finding.message.replace("Rank", "rank").replace("Each", "each")
    assert not processes_mentioning(Path.cwd())


@pytest.mark.mpi
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("comm.Sendrecv(b'a', right, 0, bytearray(1), right)", "must receive from the left"),
        ("comm.send(1, right); comm.recv(source=right)", "must receive from the left"),
        ("comm.Sendrecv(b'a', right, 1, bytearray(1), left, 2)", "Use the same tag"),
        (
            "[comm.send(1, n) for n in (0, 1)] if right == 0 else comm.recv(None, 1 - comm.rank)",
            "Each receives before it sends",
        ),
    ],
)
def test_ranks_that_have_sent_are_not_told_to_send_first(run, text, words):
    start = "left, right = (comm.rank - 1) % 3, (comm.rank + 1) % 3\n"
    assert any(words in each.fix for each in run(start + text, ranks=3).findings)


def test_a_deadlock_is_drawn_while_another_rank_works(run):
    text = (
        "while comm.rank == 2: __import__('time').sleep(1)\ncomm.recv(source=1 - comm.rank)  # <b>"
    )
    verified = run(text, ranks=3)
    assert text_picture(verified.picture) == [
        "rank 0    1    2",
        "     !....>    |  line 3 recv waits for rank 1 [1]",
        "     <....!    |  line 3 recv waits for rank 0 [1]",
    ]
    with chromium() as browser, watched_page(browser, "file:") as page:
        page.goto(verified.page.as_uri())
        assert page.locator("path.waits").count() == 2
        page.locator("a.stuck").first.click()
        assert page.locator("tr:target").inner_text().endswith("# <b>")


def test_ranks_in_the_same_call_are_not_drawn_waiting_for_each_other(run):
    verified = run("comm.Barrier() if comm.rank else comm.allreduce(1)", ranks=3)
    assert verified.picture.shapes.standstills[0].needs == {0: [1, 2], 1: [0], 2: [0]}


def test_code_in_a_fix_is_set_as_code_on_the_page(run):
    page = run("comm.rank or comm.Barrier()").page.read_text()
    assert "not inside an <code>if</code>, and" in page and "`" not in page


@pytest.mark.mpi
def test_a_message_that_compiled_code_receives_is_no_error(run):
    verified = run(
        "import ctypes\n"
        "if comm.rank:\n"
        "    kind, world = (ctypes.c_void_p(each.handle) for each in (MPI.BYTE, comm))\n"
        "    inbox, status = ctypes.create_string_buffer(2), ctypes.create_string_buffer(99)\n"
        "    ctypes.CDLL(MPI.__file__).MPI_Recv(inbox, 2, kind, 0, 0, world, status)\n"
        "    comm.send(inbox.raw, 0); comm.recv()\n"
        "else:\n"
        "    comm.Send(b'ab', 1); assert comm.recv() == b'ab'; comm.send(1, 1)\n"
    )
    assert verified.findings and not verified.has_error
    assert all("may call MPI unseen" in each.happened for each in verified.findings)


def test_a_module_that_is_linked_with_mpi_is_named_and_a_deadlock_stays_an_error(run):
    verified = run(
        "import numpy, importlib.util as util\n"
        "util.module_from_spec(util.spec_from_file_location('solver.MPI', MPI.__file__))\n"
        "comm.recv()",
        ranks=1,
    )
    assert [(each.kind, each.severity) for each in verified.findings] == [("deadlock", "error")]
    assert "compiled code of solver were not checked" in verified.notes[-1]


def test_a_busy_rank_that_is_stopped_is_shown_at_its_last_call(run):
    (finding,) = run(
        "while True: comm.isend(1, MPI.PROC_NULL).Free()", ranks=1, timeout=0.3
    ).findings
    assert [(place.rank, place.line) for place in finding.places] == [(0, 2)]


def test_a_slow_rank_is_no_deadlock(run):
    (finding,) = run(
        "import time\ncomm.recv() if comm.rank else time.sleep(99)", timeout=2
    ).findings
    assert (finding.kind, finding.severity) == ("unfinished", "warning")
    assert [(place.rank, place.line) for place in finding.places] == [(0, 3), (1, 3)]


def test_a_rank_that_fails_is_the_only_finding(run):
    (finding,) = run("1 / comm.rank\ncomm.Barrier()").findings
    assert finding.kind == "program_failed" and "Rank 0 raised ZeroDivisionError" in finding.message


def test_a_call_that_mpi_refuses_is_shown_at_the_programs_line(run):
    (finding,) = run("comm.send(1, 5)", ranks=1).findings
    assert [(Path(place.file).name, place.line) for place in finding.places] == [("program.py", 2)]


def test_the_page_replaces_its_own_kind_and_keeps_a_copy_of_a_users(run):
    Path("verified/program").mkdir(parents=True)
    Path("verified/program/messages.html").write_text("mine")
    assert run("", ranks=1).kept.read_text() == "mine"
    assert run("comm.Barrier()", ranks=1, output="verified").kept is None


def test_a_request_that_an_object_finishes_as_python_ends_is_no_error(run):
    text = "class Halo:\n    def __del__(self): self.request.wait()\n"
    text += "halo = Halo(); halo.request = comm.isend(1, 0); comm.recv(source=0)"
    assert [finding.severity for finding in run(text, ranks=1).findings] == ["warning"]


def test_a_death_that_prints_nothing_is_explained(run):
    (finding,) = run("import os; os.kill(os.getpid(), 9)", ranks=1).findings
    assert "lack of memory" in finding.message and "above" not in finding.message


def test_a_loop_is_folded(run):
    verified = run("for n in range(3000): comm.sendrecv(1, 1 - comm.rank, n); comm.Barrier()")
    shapes = verified.picture.shapes
    assert [(arrow.count, arrow.tags_vary) for arrow in shapes.arrows] == [(3000, True)] * 2
    assert [band.count for band in shapes.bands] == [3000]
    assert verified.page.stat().st_size < 20_000


@pytest.mark.mpi
def test_a_saved_result_that_follows_arrival_is_found_and_saved_once(run):
    said = []
    saves = (
        "    import os, pathlib; os.makedirs('out', exist_ok=True)\n"
        "    with open(os.path.abspath('log.txt'), 'a') as log: log.write('ran;')\n"
        "    pathlib.Path('out/new').write_text(str(got)); os.replace('out/new', 'out/result')\n"
    )
    (finding,) = run(COLLECTS + saves, ranks=3, progress=said.append).findings
    assert finding.kind == "order_dependent" and "different things in result" in finding.message
    assert Path("log.txt").read_text() == "ran;"
    assert [path.name for path in Path("out").iterdir()] == ["result"]
    assert "up to 4 more times" in said[0].text and len(said) == 5


def test_a_repeat_can_work_in_a_folder_that_it_made(run):
    Path("input.txt").write_text("data")
    works = (
        "    import os, pathlib; start, name = os.getcwd(), f'run{len(os.listdir())}'\n"
        "    os.mkdir(name); os.chdir(name); os.makedirs('a/b'); os.makedirs('a', exist_ok=True)\n"
        "    assert os.getcwd() == os.path.join(start, name) and os.listdir() == ['a']\n"
        "    pathlib.Path('a/copy').write_text(open('../input.txt').read())\n"
        "    assert os.path.getsize('a/copy') == 4\n"
        "    with open('../log.txt', 'a') as log: log.write('ran;')\n"
    )
    verified = run(COLLECTS + works, ranks=3)
    assert "it printed and saved the same" in verified.notes[-1]
    assert Path("log.txt").read_text() == "ran;" and len(list(Path().glob("*/a/copy"))) == 1


def test_a_repeat_in_a_scratch_folder_cannot_remove_a_users_file(run):
    removes = (
        "    import os, tempfile; home = os.open('.', os.O_RDONLY)\n"
        "    if os.path.exists('result'):\n"
        "        os.chdir(tempfile.gettempdir()); os.remove('result', dir_fd=home)\n"
        "    open('result', 'w').close()\n"
    )
    verified = run(COLLECTS + removes, ranks=3)
    assert Path("result").exists() and "calls os.remove" in verified.notes[-1]


def test_what_differs_in_every_run_is_not_blamed_on_the_order(run):
    prints = "    import os; print(sum(got), os.urandom(9).hex())\n"
    assert run(COLLECTS + prints, ranks=3).findings == []


def test_a_program_whose_writes_cannot_be_redirected_is_not_repeated(run):
    verified = run(COLLECTS + "    import os; os.system('echo ran >> log.txt')\n", ranks=3)
    assert Path("log.txt").read_text() == "ran\n"
    assert "not checked, because the program starts another program" in verified.notes[-1]


def test_json_is_alone_on_standard_output(tmp_path):
    (tmp_path / "lost.py").write_text(START + "print('noise'); comm.rank or comm.send(1, 1)")
    finished = pilab("verify", "--json", "-n", 2, "-m", "lost", cwd=tmp_path)
    (finding,) = json.loads(finished.stdout)["findings"]
    assert list(finding) == ["kind", "severity", "message", "places"]
    assert finding["places"] == [{"rank": 0, "file": str(tmp_path / "lost.py"), "line": 2}]
    assert finished.returncode == 1 and "noise" in finished.stderr


@pytest.mark.parametrize("words", [["missing.py"], ["-n", "0", __file__], ["-m", "missing"]])
def test_a_wrong_call_exits_with_2(tmp_path, words):
    assert pilab("verify", *words, cwd=tmp_path).returncode == 2
    assert not list(tmp_path.iterdir())
