"""The class pages in real Chromium and Firefox."""

import json
import subprocess
from contextlib import ExitStack

import pytest

from pilab.classroom.keys import learner_id
from pilab.classroom.rounds import read_room
from tests.support.class_server import class_server
from tests.support.classes import leave_report
from tests.support.commands import eventually, require
from tests.support.tabs import BROWSERS, tab_in

pytestmark = pytest.mark.slow

PHONE = (360, 640)
BANNER = "document.querySelector('#trouble')"
PLACES = """selector => [...document.querySelectorAll(selector)].map(
  node => [node.getBoundingClientRect().x, node.getBoundingClientRect().y])"""


class Restartable:
    """A server that can be killed, and started again at the same address."""

    def __init__(self, stack, folder, course):
        self.stack, self.folder, self.course, self.port = stack, folder, course, 0
        self.start()

    def start(self):
        started = class_server(self.folder, port=self.port, cwd=self.course)
        self.now = self.stack.enter_context(started)
        self.port = self.now.port

    def kill(self):
        self.now.process.kill()
        self.now.process.wait()


@pytest.fixture(scope="module")
def host(small_course, tmp_path_factory):
    with ExitStack() as stack:
        yield Restartable(stack, tmp_path_factory.mktemp("pages") / "class", small_course)


@pytest.fixture(scope="module", params=BROWSERS)
def tab(request, host):
    with tab_in(request.param, host.now.address) as tab:
        yield tab


def wait_for_text(tab, text, selector="body"):
    tab.until(f"document.querySelector('{selector}').innerText.includes({json.dumps(text)})")


def raise_hand(server, name):
    server.as_learner(name, "hand", {"hand": "up", "person": {"name": name, "seat": "Row 1"}})
    return learner_id(name.ljust(16, "-"))


def open_desk(tab, server):
    for voter in read_room(server.folder).hands:
        server.request(f"/instructor/lower?key={server.key}", {"voter": voter})
    tab.open(f"instructor?key={server.key}")


def test_a_name_and_a_seat_come_first_and_are_saved_as_they_are_typed(host, tab):
    host.now.show("before")
    tab.open(f"join/{host.now.code}", PHONE)
    assert len(tab.seen("input")) == 2 and "Question 1 of 2" in tab.seen("h2")
    tab.click("input[name=name]")
    tab.type(f"Ann {tab.name}")
    wait_for_text(tab, "Saved.")
    tab.click(".option")
    wait_for_text(tab, "1 of 2 answered")
    tab.click("[data-keep=hand]")
    wait_for_text(tab, "Type your seat first", "#trouble")
    tab.click("input[name=seat]")
    tab.type("Seat 14")
    tab.double_click("[data-keep=hand]")
    wait_for_text(tab, "Your hand is up")
    quiz = host.now.request(f"/instructor/quiz.csv?key={host.now.key}")[1]
    assert f"Ann {tab.name},1,,,2,Seat 14,before: 1 of 2 answered" in quiz


def test_a_refusal_goes_when_the_next_question_comes(host, tab):
    host.now.show("01.1")
    tab.open(f"join/{host.now.code}", PHONE)
    # The page is kept from learning that voting has closed, as between two refreshes.
    tab.run("() => { window.realPatch = window.patch; window.patch = () => {}; }")
    host.now.show("01.1", "bars")
    tab.click(".option")
    wait_for_text(tab, "has closed", "#trouble")
    host.now.show("01.1")
    tab.run("() => { window.patch = window.realPatch; }")
    tab.until(f"{BANNER}.hidden")


def test_pages_survive_a_restart_and_a_vote_tapped_meanwhile_arrives(host, tab):
    host.now.show("")
    host.now.show("01.1")
    tab.open(f"instructor?key={host.now.key}")
    tab.open(f"join/{host.now.code}", PHONE)
    others = ["/class", "/instructor", "/instructor/class", "/instructor/projector"]
    tab.run(
        """addresses => addresses.forEach(src => document.body.append(
          Object.assign(document.createElement("iframe"), {src})))""",
        others,
    )
    banners = "[window, ...Array.from(frames)].map(w => w.document.querySelector('#trouble'))"
    tab.until("Array.from(frames).every(w => w.refresh)")
    host.kill()
    tab.click(".option")
    tab.until(f"{banners}.every(each => each.textContent.includes('does not answer'))")
    assert "will be sent" in tab.value(f"{BANNER}.textContent") and tab.seen(".waiting")
    host.start()
    tab.until(f"{banners}.every(each => each.hidden)")
    wait_for_text(tab, "You chose A")
    assert read_room(host.folder).open_round.tally("01.1") == {"A": 1}


def test_a_double_click_is_one_action(host, tab):
    host.now.show("")
    open_desk(tab, host.now)
    _, second = (raise_hand(host.now, name) for name in ("first", "second"))
    rounds = len(read_room(host.folder).rounds)
    wait_for_text(tab, "Hands up: 2")
    tab.double_click("[id='poll-01.1'] button")
    wait_for_text(tab, "Votes: 0")
    tab.double_click(".controls button")
    tab.until("document.querySelector('.bar > span')")
    tab.double_click("[data-queue] button")
    wait_for_text(tab, "Hands up: 1")
    record = read_room(host.folder)
    assert (len(record.rounds), record.stage, record.hands) == (rounds + 1, "bars", [second])


def test_nothing_on_the_desk_moves_under_the_pointer_or_the_focus(host, tab):
    host.now.show("01.1")
    open_desk(tab, host.now)
    tab.click("summary")
    tab.run("() => document.querySelector('.controls button:last-child').focus()")
    buttons = tab.run(PLACES, ".controls button, article button")
    voters = [raise_hand(host.now, f"Hand {number}") for number in range(3)]
    host.now.vote("a", "01.1", "A")
    leave_report(host.folder, "Newcomer")
    host.now.show("01.1", "bars")
    tab.until("document.querySelector('.bar > span')")
    assert tab.run(PLACES, ".controls button, article button") == buttons
    assert tab.value("document.activeElement.textContent") == "Close"
    assert tab.value("document.querySelector('details').open")
    assert tab.seen(".count") == ["Votes: 1"] and len(tab.seen("[data-queue] p")) == 3
    assert tab.value("document.documentElement.scrollHeight <= innerHeight")

    hands = tab.run(PLACES, "[data-queue] button")
    tab.click(f"#hand-{voters[1]} button")
    host.now.as_learner("Hand 0", "hand", {"hand": "down"})
    wait_for_text(tab, "Hands up: 1")
    assert tab.run(PLACES, "[data-queue] button") == hands
    tab.click("summary")
    assert eventually(lambda: len(tab.seen("[data-queue] p")) == 1)


def test_a_refused_key_is_not_taken_for_an_outage(host, tab):
    open_desk(tab, host.now)
    tab.run(
        """() => {
          const real = window.fetch.bind(window);
          window.fetch = address => real(`${address}?key=changed`);
        }"""
    )
    wait_for_text(tab, "needs the instructor's key", "#trouble")


def test_the_projector_has_a_code_to_scan_and_no_key_or_early_bars(host, tab, tmp_path):
    require("zbarimg")
    host.now.show("")
    tab.open(f"instructor/projector?key={host.now.key}", (1024, 768))
    assert host.now.key not in tab.value("location.href")
    spans = "[...document.querySelectorAll('.address span')]"
    assert tab.value(f"{spans}.every(each => each.getClientRects().length == 1)")
    (tmp_path / "a.png").write_bytes(tab.screenshot())
    scan = subprocess.run(
        ["zbarimg", "-q", "--raw", tmp_path / "a.png"], capture_output=True, timeout=60
    )
    assert scan.stdout.decode().strip() == host.now.join
    host.now.show("01.1")
    host.now.vote("a", "01.1", "B")
    wait_for_text(tab, "Votes: 1")
    assert not tab.seen(".bar > span"), "Bars would sway those who are still voting."
    host.now.show("01.1", "answer")
    wait_for_text(tab, "Count them")
    assert "Two" in tab.seen(".bar.right")[0]
