"""What a learner does in a seat, in a real browser and through the hub's proxy."""

import hashlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from pilab.classroom.hub.seats import Seat, stored_seats
from pilab.course.notebook_file import Cell, notebook_bytes
from tests.support.browser import chromium
from tests.support.commands import eventually, pilab
from tests.support.notebooks import DEADLOCK
from tests.support.seats import (
    hub_of,
    hub_options,
    in_a_terminal,
    new_terminal,
    processes_of,
    sign_in,
)

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.rare


@dataclass
class Learner:
    page: object
    seat: Seat
    address: str
    hub_folder: Path

    @property
    def workspace(self):
        return Path(self.seat.home, "pilab")

    def give(self, name, content):
        path = self.workspace / name
        path.write_bytes(content)
        shutil.chown(path, self.seat.user)
        return path

    def open(self, name):
        self.page.get_by_role("menuitem", name="File", exact=True).click()
        self.page.get_by_text("Open from Path").click()
        self.page.locator(".jp-Dialog input").fill(name)
        self.page.keyboard.press("Enter")

    def open_cells(self, name, *sources):
        """Open a new notebook, which has no cell that loads the magics. Returns its code cells."""
        cells = [Cell("markdown", f"# {name}"), *(Cell("code", each) for each in sources)]
        self.give(f"notebooks/{name}.ipynb", notebook_bytes(cells))
        self.open(f"notebooks/{name}.ipynb")
        title = self.page.locator("h1", has_text=name)
        self.notebook = self.page.locator(".jp-NotebookPanel", has=title)
        expect(title).to_be_visible()
        return self.notebook.locator(".jp-CodeCell")

    def run(self, cell):
        cell.locator(".cm-content").click()
        self.page.keyboard.press("Control+Enter")
        return cell.locator(".jp-OutputArea")


@pytest.fixture(scope="module")
def learner():
    with hub_options() as options, hub_of(options, "--yes") as (_, address), chromium() as browser:
        seat = stored_seats(options[0])[0]
        page = sign_in(browser, address, seat.user, seat.password)
        page.get_by_role("link", name="01 Estimating pi").first.wait_for()
        yield Learner(page, seat, address, options[0])


def test_twenty_terminals_answer_and_each_closes_on_exit(learner):
    for number in range(20):
        assert in_a_terminal(learner.page, learner.seat, f"echo {number}") == f"{number}\n"


def test_a_large_output_arrives_and_the_next_cell_runs(learner):
    large = "display({'text/plain': 'large', 'application/x-filler': 'x' * 12_000_000}, raw=True)"
    cells = learner.open_cells("Large", large, "6 * 7")
    expect(learner.run(cells.nth(0))).to_contain_text("large")
    expect(learner.run(cells.nth(1))).to_contain_text("42")
    saved = learner.workspace / "notebooks/Large.ipynb"
    assert eventually(lambda: saved.stat().st_size > 12_000_000, 120)


def test_a_large_download_arrives_whole(learner):
    content = os.urandom(1_000_003) * 120
    learner.give("work/large.bin", content)
    with learner.page.expect_download() as started:
        address = f"{learner.address}/user/{learner.seat.user}/files/work/large.bin?download=1"
        learner.page.evaluate("address => { window.open(address) }", address)
    arrived = Path(started.value.path()).read_bytes()
    assert hashlib.sha256(arrived).digest() == hashlib.sha256(content).digest()


def test_a_cell_that_prints_for_ever_can_be_stopped_in_a_new_kernel(learner):
    starts = []  # The kernel's start is held up, as on a busy Pi, until the cell has been run.
    learner.page.route("**/api/sessions?*", lambda route: starts.append(route))
    output = learner.run(learner.open_cells("Loop", "%%shell\nyes").first)
    assert eventually(lambda: learner.page.title() and starts)  # The call lets Playwright run.
    while starts:
        starts.pop().continue_()
    learner.page.unroute_all()
    expect(output).to_contain_text("the rest is left out")
    learner.notebook.locator("[data-command='notebook:interrupt-kernel']").click()
    expect(output).to_contain_text("Interrupted")
    assert len(output.inner_text()) < 10_000


def is_drawn(canvas):
    # Playwright's own scrolling waits for a frame to be painted, which one out of view is not.
    canvas.evaluate("c => c.scrollIntoView()")
    pixels = "c.getContext('2d').getImageData(0, 0, c.width, c.height).data"
    return canvas.evaluate(f"c => c.width > 0 && {pixels}.some(value => value)")


def test_a_profiles_timeline_is_drawn_under_its_cell_and_in_its_own_tab(learner):
    learner.give("work/meet.py", b"from mpi4py import MPI\nMPI.COMM_WORLD.Barrier()\n")
    output = learner.run(learner.open_cells("Profile", "pilab profile -n 2 work/meet.py").first)
    timeline = output.frame_locator("iframe").locator("#timeline")
    assert eventually(lambda: is_drawn(timeline))
    learner.open("profiles/meet-1/profile.html")
    timeline = learner.page.frame_locator(".jp-HTMLViewer iframe").locator("#timeline")
    assert eventually(lambda: is_drawn(timeline))


def test_an_answer_is_saved_on_leaving_its_editor_and_shown_anew_after_a_reset(learner):
    page = learner.page
    (answer,) = learner.workspace.glob("exercises/01_*/count_hits.py")
    learner.open(str(answer.relative_to(learner.workspace)))
    editor = page.locator(".jp-FileEditor .cm-content")
    editor.press("Control+Home")
    page.keyboard.insert_text("# my attempt\n")
    assert "my attempt" in in_a_terminal(page, learner.seat, f"cat {answer}; pilab reset 1")
    page.get_by_role("tab", name="count_hits.py").click()
    expect(editor).to_contain_text("count_hits")
    expect(editor).not_to_contain_text("my attempt")


def test_a_film_plays_under_its_cell(learner):
    film = "mpirun -n 3 python code/animate_heat.py 45 300 work/broken.gif --no-halo"
    picture = learner.run(learner.open_cells("Film", f"%%shell\n{film}").first).locator("img")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    assert picture.get_attribute("src").startswith("data:image/gif")


@pytest.mark.parametrize("options", [["--remove"], ["--port=0"]])
def test_a_running_hub_is_neither_removed_nor_started_twice(learner, options):
    finished = pilab("hub", learner.hub_folder, "--yes", *options)
    assert "is running" in finished.stderr and learner.seat.exists


def test_logging_out_keeps_a_note_just_typed_and_ends_every_rank(learner):
    page = learner.page
    learner.give("work/stuck.py", DEADLOCK.encode())
    terminal = new_terminal(page, learner.seat)
    terminal.press_sequentially("setsid nohup sleep 600 & disown\n")
    cells = learner.open_cells("Notes", "%%shell\nmpirun -n 2 python work/stuck.py", "")
    learner.run(cells.first)
    assert eventually(lambda: len(list(learner.workspace.glob("work/waiting*"))) == 2, 120)
    assert "sleep" in [process.name() for process in processes_of(learner.seat.user)]
    cells.nth(1).locator(".cm-content").click()
    page.keyboard.insert_text("# my note")
    page.get_by_role("menuitem", name="File", exact=True).click()
    page.get_by_text("Log Out").last.click()
    page.get_by_label("Username").wait_for()
    assert "# my note" in (learner.workspace / "notebooks/Notes.ipynb").read_text()
    assert eventually(lambda: not processes_of(learner.seat.user))
