"""Joining a class server, and reporting to it."""

import json
import socket
import time

import psutil
import pytest

from pilab.classroom.folder import open_class
from pilab.classroom.membership import WAIT_SECONDS, join, membership_of, send_report
from pilab.classroom.reports import read_class
from pilab.classroom.server.limits import MAX_LEARNERS, MAX_REQUEST_BYTES, SENDS_A_MINUTE
from pilab.course.lessons import lessons_in
from pilab.learn.progress import ExerciseProgress, Progress
from pilab.learn.workspace import init_workspace
from tests.support.class_server import class_server
from tests.support.commands import eventually, pilab
from tests.support.courses import write_course

PROGRESS = Progress({"01_count_hits": ExerciseProgress(solved=True, attempts=2)})


def report(name, **changes):
    fields = {"name": name, "sent_at": time.time(), "exercises": {}}
    return {"format": "pilab-report", "version": 1, **fields, **changes}


def names_in(folder):
    return [member.name for member in read_class(folder, [], 5).members]


def test_it_listens_on_loopback_and_serves_the_lessons_but_not_the_quiz(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    assert "Guessing" in server.request("/lessons/01_guessing.html")[1]
    assert server.request("/")[0] == 200
    assert server.request("/docs/quiz.html")[0] == 404
    assert server.request("/.pilab-site.json/../../class/.server/keys.json")[0] == 404


def test_a_learner_joins_with_the_printed_line(server, tmp_path):
    proxy = {"http_proxy": "http://127.0.0.1:1"}  # a campus proxy cannot reach the room
    joined = pilab("init", tmp_path, "--class", server.join.upper(), "--name", "Ab", env=proxy)
    assert joined.ok and "never shared" in joined.stdout, joined.stderr
    assert eventually(lambda: "Ab" in names_in(server.folder))
    assert (server.folder / f"{membership_of(tmp_path).id}.json").exists()


def test_the_server_and_a_shared_folder_store_the_same_report(server, tmp_path):
    open_class(tmp_path / "shared")
    stored = []
    for place, folder in [(server.join, server.folder), (tmp_path / "shared",) * 2]:
        membership = join(tmp_path, place, "Both")
        send_report(tmp_path, membership, PROGRESS)
        assert eventually((path := folder / f"{membership.id}.json").exists)
        stored.append(json.loads(path.read_text()) | {"sent_at": 0})
    assert stored[0] == stored[1] and stored[0]["exercises"]


@pytest.mark.parametrize(
    ("address", "says"),
    [
        ("{0.address}/join/wrong", "or is from an earlier class. Join again"),
        ("{0.address}", "not a whole join address"),
        ("http://127.0.0.1:1/join/{0.code}", "does not answer"),
    ],
)
def test_a_wrong_address_is_explained_and_makes_nothing(server, tmp_path, address, says):
    finished = pilab("init", tmp_path / "w", "--class", address.format(server), "--name", "A")
    assert says in finished.stderr and not (tmp_path / "w").exists()


def test_one_learner_cannot_overwrite_another(server, tmp_path):
    first = join(tmp_path, server.join, "First")
    server.as_learner(first.secret, "report", report("First"))
    assert server.as_learner(first.id, "report", report("Second", id=first.id))[0] == 200
    assert {"First", "Second"} <= set(names_in(server.folder))


def test_names_and_tables_need_the_instructors_key(server):
    server.as_learner("named", "report", report("<i>Private</i>"))
    server.as_learner("named", "hand", {"hand": "up", "person": {"name": "<i>Private</i>"}})
    assert "Private" not in server.request("/class")[1] + server.request(f"/join/{server.code}")[1]
    for page in ["", "/class", "/gradebook.csv", "/quiz.csv", "/votes.csv", "/projector"]:
        for key in ["", server.code, "%C3%A9"]:
            assert server.request(f"/instructor{page}?key={key}")[0] == 403
    assert server.request("/instructor/show", {"poll": "01.1"})[0] == 403
    for page in ["", "/class"]:
        assert "&lt;i&gt;Private" in server.request(f"/instructor{page}?key={server.key}")[1]
    assert "<i>Private</i>" in server.request(f"/instructor/gradebook.csv?key={server.key}")[1]
    assert (server.folder / ".server").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"not json", 400),
        (b"[" * 40_000, 400),
        ([1], 400),
        (report(7), 400),
        (report("\x1b[2J"), 400),
        (report("A", version=3), 400),
        (report("A", exercises={"01_a": {"solved": "yes"}}), 400),
        (report("A", sent_at="now"), 400),
        (report("A" * MAX_REQUEST_BYTES), 413),
    ],
    ids=range(9),
)
def test_what_is_no_report_is_refused_and_not_stored(server, body, status):
    before = sorted(server.folder.iterdir())
    got, text = server.as_learner("refused", "report", body)
    assert got == status and json.loads(text)["cause"]
    assert sorted(server.folder.iterdir()) == before


def test_a_learner_past_the_rate_is_refused_and_others_are_not(server):
    tries = range(2 * SENDS_A_MINUTE + 1)  # a new minute may begin among them
    assert any(server.as_learner("busy", "report", report("Busy"))[0] == 429 for _ in tries)
    assert server.as_learner("calm", "report", report("Calm"))[0] == 200


def test_a_full_class_takes_no_newcomer_but_keeps_its_members(server):
    assert server.as_learner("early", "report", report("Early"))[0] == 200
    filling = [server.folder / f"filler{number}.json" for number in range(MAX_LEARNERS)]
    for path in filling:
        path.touch()
    late, early = (server.as_learner(name, "report", report(name)) for name in ("late", "early"))
    for path in filling:
        path.unlink()
    assert "learners already" in late[1] and early[0] == 200


def test_a_server_that_never_answers_is_not_waited_for(tmp_path):
    assert WAIT_SECONDS < 0.5
    with socket.create_server(("127.0.0.1", 0)) as silent:
        address = f"http://127.0.0.1:{silent.getsockname()[1]}/join/code"
        send_report(tmp_path, join(tmp_path, address, "A"), PROGRESS)
        (courier,) = [p for p in psutil.Process().children() if address in p.cmdline()]
        courier.kill()


@pytest.mark.slow
def test_a_report_sent_while_the_server_is_down_arrives_after_its_restart(small_course, tmp_path):
    with class_server(tmp_path / "class", cwd=small_course) as first:
        first.show("01.1")
        first.vote("a", "01.1", "B")
        first.process.kill()
    membership = join(tmp_path, first.join, "Patient")
    assert eventually(lambda: not send_report(tmp_path, membership, PROGRESS))
    with class_server(tmp_path / "class", port=first.port, cwd=small_course) as second:
        assert (second.join, second.instructor) == (first.join, first.instructor)
        assert eventually(lambda: names_in(second.folder) == ["Patient"])
        assert json.loads(second.as_learner("a", "poll")[1])["chosen"] == {"01.1": "B"}


@pytest.mark.slow
def test_the_join_line_brings_the_instructors_course(tmp_path):
    ours = {"lessons__80_ours.md": "# Lesson 80: Ours\n\n**Time:** 5 minutes\n"}
    course = write_course(tmp_path / "course", "lessons = [80]", **ours)
    with class_server(tmp_path / "class", "--course", course) as served:
        assert pilab("init", tmp_path / "w", "--class", served.join, "--name", "A").ok
    init_workspace(tmp_path / "w")
    assert [lesson.title for lesson in lessons_in(tmp_path / "w")] == ["Ours"]


def test_a_port_in_use_is_explained(server, tmp_path):
    finished = pilab("class", tmp_path / "class", "--serve", "--port", server.port)
    assert finished.returncode == 2 and "another --port" in finished.stderr


def test_trouble_with_an_old_address_is_not_blamed_on_a_new_one(server, tmp_path):
    refused = join(tmp_path, f"{server.address}/join/wrong", "Moved")
    assert eventually(lambda: not send_report(tmp_path, refused, PROGRESS))
    assert send_report(tmp_path, join(tmp_path, server.join), PROGRESS)
