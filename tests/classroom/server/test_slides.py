"""A vote that is run from its slide, in real Chromium and Firefox."""

import json

import pytest

from tests.support.tabs import BROWSERS, tab_in

pytestmark = pytest.mark.slow

STAGE = "document.querySelector('.present .vote').dataset.stage"


def open_slide(tab):
    tab.open("slides/01_guessing.html#/1")
    tab.until("Reveal.isReady()")


@pytest.mark.parametrize("browser", BROWSERS)
def test_only_the_instructor_can_run_a_vote_from_its_slide(server, browser):
    server.show("")
    with tab_in(browser, server.address) as tab:
        open_slide(tab)
        tab.until("performance.getEntries().some(each => each.name.includes('/tally/'))")
        tab.type("v")
        assert not tab.seen(".present .vote button") and not server.poll("ann")["questions"]

        tab.open(f"instructor?key={server.key}")
        open_slide(tab)
        tab.until(f"{STAGE} == 'closed'")
        moved = server.folder.rename(server.folder.with_name("moved"))
        try:
            tab.type("v")
            tab.until("document.querySelector('.present .vote').innerText.includes('been moved')")
        finally:
            moved.rename(server.folder)
        tab.click(".present .vote button")
        tab.until(f"{STAGE} == 'voting'")
        for voter in ("ann", "bo"):
            server.vote(voter, "01.1", "B")
        tab.until("document.querySelector('.present .vote').innerText.includes('Votes: 2')")
        assert tab.seen(".present output") == ["", ""]
        tab.type("v")
        tab.until(f"{STAGE} == 'bars'")
        assert tab.seen(".present output") == ["0", "2"] and not tab.seen(".present .answer")
        tab.press("Space")
        tab.until(f"{STAGE} == 'answer'")
        assert server.poll("ann")["questions"][0]["right"] == "B"


def test_the_counts_need_the_key_and_wait_for_voting_to_stop(server):
    server.show("01.1")
    server.vote("ann", "01.1", "A")
    assert server.request("/instructor/tally/01.1")[0] == 403
    reply = json.loads(server.request(f"/instructor/tally/01.1?key={server.key}")[1])
    assert (reply["voters"], reply["tally"]) == (1, {})
