import csv
import json
import os
import pty
import select
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pilab.base.processes import running
from pilab.classroom.exports import gradebook_of, page_of
from pilab.classroom.folder import open_class
from pilab.classroom.membership import join, send_report
from pilab.classroom.people import Person
from pilab.classroom.reports import ClassView, Member, read_class
from pilab.course.exercises import exercises_in
from pilab.learn.progress import ExerciseProgress, Progress
from tests.support.browser import chromium, watched_page
from tests.support.classes import leave_report
from tests.support.commands import PILAB, ROOT, eventually, pilab

RING = ("11_ring", "test_large_parcels_get_round_too")
AWKWARD_NAMES = ["=1+1", "<script>x</script>", "[bold]A", "李雷", "مريم", 'O"Neil, Jo', "\x1b[2JB"]


@pytest.fixture
def folder(tmp_path):
    open_class(tmp_path / "class")
    return tmp_path / "class"


def view_of(folder):
    return read_class(folder, exercises_in(ROOT), stuck_minutes=5)


def test_a_learner_joins_is_told_what_is_shared_reports_and_leaves(folder, tmp_path):
    workspace = tmp_path / "mine"
    assert "never shared" in pilab("init", workspace, "--class", folder, "--name", "A B").stdout
    with open(workspace / "exercises/01_count_hits/count_hits.py", "a") as answer:
        answer.write("tried = True\n")
    pilab("check", "1", cwd=workspace)
    assert eventually(lambda: [m for m in view_of(folder).members if m.failing])
    assert "Commonest failing check (1): 01_count_hits" in pilab("class", folder).stdout

    pilab("init", "--class", folder, "--name", "Renamed", cwd=workspace)
    assert eventually(lambda: [m.name for m in view_of(folder).members] == ["Renamed"])

    pilab("init", "--leave-class", cwd=workspace)
    pilab("check", "1", cwd=workspace)
    assert eventually(lambda: not view_of(folder).members[0].failing)
    assert view_of(folder).members[0].standings["01_count_hits"].attempts == 1


@pytest.mark.parametrize(
    ("options", "says"),
    [
        (["--class", "class"], "give both"),
        (["--class", "clas", "--name", "A"], "no class folder"),
        (["--class", "class", "--name", " "], "1 to 80"),
        (["--class", "class", "--name", "Your name"], "only an example"),
    ],
)
def test_a_wrong_call_to_join_makes_nothing(folder, tmp_path, options, says):
    finished = pilab("init", "mine", *options, cwd=tmp_path)
    assert finished.returncode == 2 and says in finished.stderr
    assert not (tmp_path / "mine").exists()


@pytest.mark.parametrize(("checks", "is_stuck"), [(1, False), (8, True)])
def test_checking_an_unedited_starter_again_and_again_is_being_stuck(folder, checks, is_stuck):
    standing = ExerciseProgress(starter_checks=checks, checked_at=time.time())
    leave_report(folder, "A", others={"01_count_hits": standing})
    view = view_of(folder)
    assert view.members[0].state("01_count_hits") == ("stuck" if is_stuck else "untouched")
    assert ("starter unedited" in page_of(view)) == is_stuck


def test_a_check_passes_when_the_folder_has_gone(folder, workspace):
    join(workspace, folder, "A")
    folder.rmdir()
    pilab("solution", "1", "--apply", cwd=workspace)
    assert pilab("check", "1", cwd=workspace).ok
    assert not folder.exists()


def test_a_courier_that_hangs_is_not_waited_for(folder, tmp_path, monkeypatch):
    # Reading a pipe that nobody writes blocks as a dead file server does.
    os.mkfifo(pipe := tmp_path / "pipe")
    (tmp_path / "sitecustomize.py").write_text(f"open({str(pipe)!r}).read()")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    send_report(tmp_path, join(tmp_path, folder, "A"), Progress())
    assert not view_of(folder).members
    pipe.write_text("")
    assert eventually(lambda: view_of(folder).members)


def test_stuck_means_long_on_one_check_whatever_the_learners_clock_says(folder):
    leave_report(folder, "long", failing=RING, minutes=12, clock_offset=-86400)
    leave_report(folder, "brief", failing=RING, minutes=1, clock_offset=-86400)
    leave_report(folder, "only looked", failing=("01_count_hits", "test_x"), minutes=30, attempts=1)
    view = view_of(folder)
    assert [(who.name, on.minutes) for who, on in view.stuck] == [("long", 12)]
    assert view.commonest_failure == ("11_ring", "large parcels get round too", 2)


def test_a_learner_who_has_gone_is_no_longer_stuck(folder):
    report = leave_report(folder, "A", failing=RING, minutes=12)
    for minutes_ago, stuck in [(19, True), (21, False)]:
        os.utime(report, (time.time() - 60 * minutes_ago,) * 2)
        assert bool(view_of(folder).stuck) == bool(view_of(folder).commonest_failure) == stuck


@pytest.mark.parametrize(
    "other", [{"solved": True}, {"failing_check": "test_x", "failing_since": 1e12}]
)
def test_checking_another_exercise_leaves_a_learner_stuck(folder, other):
    later = {"01_count_hits": ExerciseProgress(attempts=1, checked_at=time.time() + 5, **other)}
    leave_report(folder, "A", failing=RING, minutes=12, others=later)
    assert [(who.name, on.exercise) for who, on in view_of(folder).stuck] == [("A", "11_ring")]


def test_anonymous_numbers_outlast_arrivals_and_departures(folder):
    seen = {}
    for turn in range(20):
        report = leave_report(folder, "A")
        members = read_class(folder, [], 5, anonymous=True).members
        assert all(seen.setdefault(member.id, member.name) == member.name for member in members)
        if turn % 3 == 0:
            report.unlink()
    assert len(set(seen.values())) == 20


def test_a_dumb_terminal_gets_the_view_as_plain_text(folder):
    screen, terminal = pty.openpty()
    with running(
        [*PILAB, "class", folder], stdout=terminal, env={**os.environ, "TERM": "dumb"}
    ) as view:
        assert view.wait(60) == 0
    assert b"0 learners" in os.read(screen, 65536)


@pytest.mark.slow
@pytest.mark.parametrize("hands", [0, 30])
def test_thirty_stuck_learners_and_the_whole_course_fit_a_projector(folder, tmp_path, hands):
    *solved, last = [exercise.name for exercise in exercises_in(ROOT)]
    for number in range(30):
        leave_report(folder, f"{number} {'long ' * 14}", solved, (last, "test_a" * 16), minutes=90)
    (tmp_path / "a.html").write_text(
        page_of(view_of(folder), [Person("long name " * 8, "row " * 10)] * hands)
    )
    projector = {"viewport": {"width": 1280, "height": 720}}
    with chromium() as browser, watched_page(browser, tmp_path.as_uri(), **projector) as page:
        page.goto((tmp_path / "a.html").as_uri())
        assert page.locator("tbody td").count() == 30 * (len(solved) + 2)
        assert page.evaluate(
            """[document.documentElement, document.querySelector(".grid")].every(
            box => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight)"""
        )


def test_files_that_are_not_reports_are_skipped_with_a_note(folder):
    good = leave_report(folder, "A", failing=RING).read_text()
    for name, text in {
        "half.json": good[:40],
        "notes.txt": "hello",
        "huge.json": good + " " * 200_000,
        "newer.json": good.replace('"version": 2', '"version": 3'),
        "odd.json": json.dumps({**json.loads(good), "name": 7}),
        "endless.json": json.dumps({**json.loads(good), "sent_at": float("inf")}),
    }.items():
        (folder / name).write_text(text)
    os.mkfifo(folder / "pipe.json")
    (folder / "folder").mkdir()
    view = view_of(folder)
    assert [member.name for member in view.members] == ["A"]
    assert len(view.skipped) == 8
    assert "Skipped: half.json" in pilab("class", folder).stdout


def test_names_stay_text_in_the_terminal_the_page_and_the_gradebook(folder, tmp_path):
    for name in AWKWARD_NAMES:
        leave_report(folder, name, solved=["01_count_hits"], failing=RING, minutes=9)
    terminal = pilab("class", folder).stdout
    assert "\x1b" not in terminal
    assert all(name in terminal for name in AWKWARD_NAMES[:-1])

    assert pilab("class", folder, "--html", "a.html", "--csv", "a.csv", cwd=tmp_path).ok
    page = (tmp_path / "a.html").read_text()
    assert "<script>" not in page and "&lt;script&gt;" in page and "李雷" in page
    with open(tmp_path / "a.csv", encoding="utf-8-sig") as file:
        rows = {row["name"]: row for row in csv.DictReader(file)}
    assert {"'=1+1", 'O"Neil, Jo', "مريم"} <= set(rows)
    assert (rows["李雷"]["01_count_hits"], rows["李雷"]["11_ring"]) == ("solved", "tried")


@pytest.mark.slow
def test_a_browser_shows_names_as_they_were_typed(folder, tmp_path):
    for name in AWKWARD_NAMES[:-1]:
        leave_report(folder, name, failing=RING, minutes=9)
    pilab("class", folder, "--html", tmp_path / "a.html")
    with chromium() as browser, watched_page(browser, tmp_path.as_uri()) as page:
        page.goto((tmp_path / "a.html").as_uri())
        assert set(page.locator("tbody th").all_inner_texts()) == set(AWKWARD_NAMES[:-1])


def test_the_anonymous_page_holds_no_name(folder, tmp_path):
    leave_report(folder, "Secret", failing=RING, minutes=9)
    (folder / "Secret.txt").write_text("")
    pilab("class", folder, "--html", tmp_path / "a.html", "--anonymous")
    page = (tmp_path / "a.html").read_text()
    assert "Learner 1" in page and "Secret" not in page


def test_an_earlier_gradebook_is_kept(folder, tmp_path):
    (tmp_path / "a.csv").write_text("my notes")
    pilab("class", folder, "--csv", tmp_path / "a.csv")
    assert (tmp_path / "a.1.csv").read_text() == "my notes"


def test_the_live_view_shows_a_newcomer_and_ends_on_ctrl_c(folder):
    screen, terminal = pty.openpty()
    seen = bytearray()

    def shows(text):
        while select.select([screen], [], [], 0)[0]:
            seen.extend(os.read(screen, 65536))
        return text in seen

    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "80"}
    with running([*PILAB, "class", folder], stdout=terminal, env=environment) as view:
        assert eventually(lambda: shows(b"joins once"))
        leave_report(folder, "Newcomer", [each.name for each in exercises_in(ROOT)])
        assert eventually(lambda: shows(b"Newcomer"))
        view.send_signal(signal.SIGINT)
        assert eventually(lambda: shows(b"") and view.poll() is not None)
        assert view.returncode == 0


@pytest.mark.slow
def test_40_learners_reporting_at_once_lose_nothing(folder, tmp_path):
    def report(number):
        workspace = tmp_path / str(number)
        progress = Progress({"01_count_hits": ExerciseProgress(attempts=number + 1)})
        send_report(workspace, join(workspace, folder, "Same name"), progress)

    with ThreadPoolExecutor(40) as pool:
        reports = [pool.submit(report, number) for number in range(40)]
        while not all(each.done() for each in reports):
            assert not view_of(folder).skipped
    assert eventually(lambda: len(view_of(folder).members) == 40, seconds=60)
    attempts = [member.standings["01_count_hits"].attempts for member in view_of(folder).members]
    assert sorted(attempts) == list(range(1, 41))


@pytest.mark.slow
def test_separate_users_with_private_umasks_can_report_to_each_other():
    if os.geteuid():
        pytest.skip("acting as other users needs root")
    with tempfile.TemporaryDirectory() as scratch:
        os.chmod(scratch, 0o1777)

        def as_user(uid, *arguments):
            options = {"user": uid, "group": uid, "extra_groups": [], "umask": 0o077}
            return subprocess.run(
                [*PILAB, *arguments], cwd=scratch, capture_output=True, timeout=60, **options
            ).stdout

        as_user(60001, "class", "class")
        for uid in (60002, 60003):
            as_user(uid, "init", f"w{uid}", "--class", "class", "--name", f"User {uid}")
        assert eventually(lambda: b"2 learners" in as_user(60001, "class", "class"))
        assert {path.stat().st_uid for path in Path(scratch, "class").iterdir()} == {60002, 60003}


def test_the_gradebook_shows_work_that_is_outside_the_course_in_view():
    member = Member("1", "A", "", {"80_ours": ExerciseProgress(True, attempts=1)}, None, False)
    header, row = gradebook_of(ClassView({"01": ["01_count_hits"]}, [member], {}, []))
    assert dict(zip(header, row, strict=True))["80_ours"] == "solved"
