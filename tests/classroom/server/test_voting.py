"""Predictions, the quiz and raised hands, through a real server."""

import csv
import io
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event

import pytest

from pilab.base.errors import PilabError, UsageError
from pilab.classroom.membership import join, leave
from pilab.classroom.reports import REPORT, Report
from pilab.classroom.server import listening
from pilab.classroom.voting import Voter
from pilab.learn.progress import Progress
from tests.support.class_server import class_server
from tests.support.commands import eventually, pilab, require


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def desk_of(server):
    return server.request(f"/instructor?key={server.key}")[1]


def test_the_answer_is_sent_to_nobody_until_it_is_shown(server):
    for stage in ["voting", "bars", "answer"]:
        server.show("01.1", stage)
        pages = [f"/join/{server.code}", f"/instructor/projector?key={server.key}"]
        seen = [server.as_learner("a", "poll")[1], *(server.request(page)[1] for page in pages)]
        assert ["Count them" in text for text in seen] == [stage == "answer"] * 3
        assert server.poll("a")["questions"][0]["right"] == ("B" if stage == "answer" else "")


@pytest.mark.parametrize("stage", ["voting", "bars"])
def test_nothing_that_a_learner_sees_or_may_read_gives_the_quiz_away(server, stage):
    server.show("before", stage)
    pages = [f"/join/{server.code}", f"/instructor/projector?key={server.key}", "/class"]
    pages += [f"/join/{server.code}/poll", "/assets/search-index.js", "/docs/quiz.md"]
    for page in pages:
        text = server.request(page)[1]
        signs = ["It is so", "% right", '"option right"', '"bar right"', '"right":"A"']
        assert not any(sign in text for sign in signs)
    assert (server.folder / ".server/room.json").stat().st_mode & 0o077 == 0


def test_a_late_or_impossible_vote_is_refused(server):
    server.show("01.1")
    assert "Choose one of A, B" in server.vote("a", "01.1", "C")[1]
    assert "closed" in server.vote("a", "quiz.1", "A")[1]
    assert "closed" in server.vote("a", "01.1", "A", round=-1)[1]
    assert server.vote("a", "01.1", 7)[0] == 400
    server.show("01.1", "bars")
    assert "closed" in server.vote("a", "01.1", "A")[1]


def test_a_hand_from_a_browser_needs_a_seat(server):
    server.as_learner("seatless", "person", {"name": "Ann"})
    assert "Type your seat" in server.as_learner("seatless", "hand", {"hand": "up"})[1]


def test_one_who_only_votes_has_joined_and_a_members_phone_is_no_second_learner(server):
    def joined():
        return int(re.search(r"Joined: (\d+)", desk_of(server))[1])

    report = Report("Two screens", "Row 9", sent_at=0, exercises={}, left=False)
    REPORT.write(server.folder / "workspace.json", report)
    before = joined()
    server.as_learner("phone", "person", {"name": "Two screens", "seat": "Row 9"})
    assert joined() == before
    server.as_learner("visitor", "person", {"name": "Phone only", "seat": "Row 8"})
    assert joined() == before + 1 and "Phone only" in desk_of(server)


@pytest.mark.slow
@pytest.mark.parametrize("through", ["join", "folder"])
def test_voting_and_raising_a_hand_from_the_terminal(server, workspace, through):
    member = join(workspace, getattr(server, through), f"By {through}")
    server.show("01.1")
    assert "Two, which is more" in pilab("vote", cwd=workspace).stdout
    assert "You chose B" in pilab("vote", "b", cwd=workspace).stdout
    assert server.poll(member.secret)["chosen"] == {"01.1": "B"}
    assert pilab("hand", "--seat", "Row 7", cwd=workspace).ok
    assert f"Row 7</b></bdi><br><bdi>By {through}" in desk_of(server)
    assert pilab("hand", "--down", cwd=workspace).ok
    assert f"hand-{member.id}" not in desk_of(server)


@pytest.mark.parametrize("through", ["join", "folder"])
def test_leaving_lowers_the_hand(server, tmp_path, through):
    member = join(tmp_path, getattr(server, through), "Leaving")
    Voter(tmp_path).set_hand(up=True)
    assert f"hand-{member.id}" in desk_of(server)
    leave(tmp_path, Progress())
    assert eventually(lambda: f"hand-{member.id}" not in desk_of(server))


def test_a_bad_letter_is_named_and_nothing_is_stored(server, workspace):
    member = join(workspace, server.join, "Slip")
    server.show("before")
    assert "Question 2 has no option Z" in pilab("vote", "AZ", cwd=workspace).stderr
    assert server.poll(member.secret)["chosen"] == {}


def test_the_quiz_pairs_each_learners_answers(server, tmp_path):
    answers = {"=Gains": {"before": "BB", "after": "AB"}, "Late": {"after": "AA"}}
    for sitting in ["before", "after"]:
        server.show(sitting)
        for name, sittings in answers.items():
            for number, letter in enumerate(sittings.get(sitting, ""), 1):
                assert server.vote(name, f"quiz.{number}", letter, person={"name": name})[0] == 200
    quiz, votes = tmp_path / "quiz.csv", tmp_path / "votes.csv"
    pilab("class", server.folder, "--quiz-csv", quiz, "--votes-csv", votes, cwd=tmp_path)
    assert [list(row.values())[:5] for row in rows_of(quiz.read_text("utf-8-sig"))] == [
        ["'=Gains", "0", "1", "1", "2"],  # The third question's lesson is not in this course.
        ["Late", "", "2", "", "2"],
    ]
    shares = [row["% right"] for row in rows_of(votes.read_text()) if "quiz" in row["id"]]
    assert shares == ["0", "0", "100", "50"]
    served = server.request(f"/instructor/quiz.csv?key={server.key}")[1]
    assert rows_of(served) == rows_of(quiz.read_text("utf-8-sig"))


def test_a_second_server_is_refused_and_told_of_the_first(server, small_course):
    finished = pilab("class", server.folder, "--serve", "--port", 0, cwd=small_course)
    assert finished.returncode == 2 and server.join in finished.stderr
    assert (server.folder / ".server-address").read_text() == server.join


def test_the_terminals_qr_code_can_be_scanned(server, tmp_path):
    require("zbarimg")
    lit = {"█": "00", "▀": "01", "▄": "10", " ": "11"}
    lines = [line for line in server.printed.splitlines() if "█" in line or "▀" in line]
    rows = [
        " ".join(lit[c][half] for c in line for _ in "1234") for line in lines for half in (0, 1)
    ]
    picture = "\n".join(row for row in rows for _ in "1234")
    (tmp_path / "a.pbm").write_text(f"P1 {4 * len(lines[0])} {4 * len(rows)}\n{picture}\n")
    scan = ["zbarimg", "-q", "--raw", tmp_path / "a.pbm"]
    assert (
        subprocess.run(scan, capture_output=True, text=True, timeout=60).stdout.strip()
        == server.join
    )


@pytest.mark.slow
def test_a_terminals_vote_outlasts_an_outage(small_course, tmp_path):
    outage = Event()
    with ThreadPoolExecutor(1) as pool:
        with class_server(tmp_path / "class", cwd=small_course) as first:
            first.show("01.1")
            member = join(tmp_path, first.folder, "Patient")
            poll = Voter(tmp_path).open_poll()
        sending = pool.submit(Voter(tmp_path).vote, poll, poll.questions[0], "B", outage.set)
        assert outage.wait(60)
        with class_server(first.folder, port=first.port, cwd=small_course) as second:
            sending.result()
            assert second.poll(member.secret)["chosen"] == {"01.1": "B"}
            assert "already holds a class" in second.printed


@pytest.mark.slow
def test_a_letter_typed_in_an_outage_answers_only_the_question_of_that_time(small_course, tmp_path):
    with class_server(tmp_path / "class", cwd=small_course) as first:
        first.show("01.1")
        member = join(tmp_path, first.join, "Patient")
    typed_early, typed_late = Voter(tmp_path), Voter(tmp_path)
    outage, moved_on = Event(), Event()

    def stay_cut_off():
        outage.set()
        moved_on.wait(60)

    with ThreadPoolExecutor(2) as pool:
        too_late = pool.submit(typed_late.poll_to_answer, stay_cut_off)
        in_time = pool.submit(typed_early.poll_to_answer, lambda: None)
        assert outage.wait(60)
        with class_server(first.folder, port=first.port, cwd=small_course) as second:
            poll = in_time.result()
            second.show("01.1", "bars")
            typed_early.vote(poll, poll.questions[0], "B", outage.set)
            assert second.poll(member.secret)["chosen"] == {"01.1": "B"}
            second.show("before")
            moved_on.set()
            with pytest.raises(PilabError, match="opened after you typed"):
                too_late.result()


@pytest.mark.slow
def test_a_folder_moved_from_under_its_server_is_not_split_in_two(small_course, tmp_path):
    with class_server(tmp_path / "class", cwd=small_course) as served:
        served.show("01.1")
        member = join(tmp_path, served.join, "Ann")
        voter = Voter(tmp_path)
        poll = voter.open_poll()
        moved = served.folder.rename(tmp_path / "moved")
        with pytest.raises(PilabError, match="moved or deleted"):
            voter.vote(poll, poll.questions[0], "B", pytest.fail)
        assert "moved or deleted" in desk_of(served)
        assert served.request("/")[0] == 200
        assert not served.folder.exists()
        moved.rename(served.folder)
        voter.vote(poll, poll.questions[0], "B", pytest.fail)
        assert served.poll(member.secret)["chosen"] == {"01.1": "B"}


@pytest.mark.slow
def test_a_macs_limit_of_open_files_does_not_stop_a_large_class(small_course, tmp_path):
    limited = ["sh", "-c", 'ulimit -Sn 256 && exec "$@"', "sh"]
    with (
        class_server(tmp_path / "c", cwd=small_course, under=limited) as served,
        ExitStack() as idle,
    ):
        for _ in range(300):
            idle.enter_context(socket.create_connection(("127.0.0.1", served.port)))
        assert served.request("/")[0] == 200


@pytest.mark.parametrize(
    ("chosen", "shown"),
    [
        ("localhost", "http://localhost:{}"),
        ("http://127.0.0.2:80/", "http://127.0.0.2:80"),
        ("[::1]:9", "http://[::1]:9"),
        (None, "http://127.0.0.1:{}"),
    ],
)
def test_the_address_shown_can_be_chosen(chosen, shown):
    with listening.listening("127.0.0.1", 0) as listener:
        port = listener.getsockname()[1]
        assert listening.room_address(listener, chosen).shown == shown.format(port)
        with pytest.raises(UsageError, match="HOST:PORT"):
            listening.room_address(listener, "two words")


def test_wsl_gets_its_note(monkeypatch):
    monkeypatch.setattr("platform.release", lambda: "5.15.167.4-microsoft-standard-WSL2")
    with socket.socket() as unbound:
        assert listening.WSL_NOTE in listening.room_address(unbound).advice
