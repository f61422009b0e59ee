"""Starting, restarting and removing a real hub, and what its seats can and cannot reach."""

import asyncio
import os
import re
import shlex
import shutil
import signal
import subprocess
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import run
from pilab.classroom.folder import PRIVATE, sole_use_of
from pilab.classroom.hub.answers import copy_course
from pilab.classroom.hub.lifecycle import open_instructors_class
from pilab.classroom.hub.plan import HUB_MB, SEAT_MB, HubPlan, seats_allowed
from pilab.classroom.hub.seats import (
    make_user,
    node_script,
    store_seats,
    stored_seats,
    with_new_seats,
)
from pilab.classroom.reports import read_class
from pilab.course.exercises import exercises_in
from pilab.course.material import INSTRUCTOR_ONLY
from pilab.course.overlay.compose import course_files
from pilab.publish.output_folder import fill_folder
from tests.support.browser import chromium
from tests.support.cluster import on_cluster
from tests.support.commands import PILAB, ROOT, eventually, pilab
from tests.support.seats import (
    choosing_numbers,
    hub_of,
    hub_options,
    in_a_terminal,
    processes_of,
    sign_in,
)

QUIZ = INSTRUCTOR_ONLY[0]


@pytest.fixture
def options():
    with hub_options() as options:
        yield options


@pytest.fixture
def course(tmp_path):
    """A course of the first two lessons, with a quiz of its own."""
    folder = tmp_path / "course"
    (folder / "docs").mkdir(parents=True)
    (folder / "course.toml").write_text('title = "Two lessons"\nlessons = [0, 1]\n')
    (folder / QUIZ).write_text((ROOT / QUIZ).read_text() + "\nOur own quiz.\n")
    return folder


@pytest.mark.slow
def test_two_learners_work_apart_appear_in_the_class_and_outlast_a_restart(options, course):
    folder = options[0]
    with chromium() as browser:
        with hub_of(options, "--yes") as (process, address):
            seats = stored_seats(folder)
            assert all(seat.password in (folder / "cards.html").read_text() for seat in seats)
            wrong = sign_in(browser, address, seats[0].user, seats[1].password)
            wrong.get_by_text("Invalid username or password").wait_for()
            pages = [sign_in(browser, address, s.user.upper(), s.password) for s in seats]
            for page, seat, other in zip(pages, seats, reversed(seats), strict=True):
                page.get_by_role("link", name="01 Estimating pi").first.wait_for()
                peek = f"ls {other.home}; cat {folder}/cards.html {folder}/private/seats.json"
                solve = "ls code/serial_numpi.py && pilab solution 1 --apply; pilab check 1"
                typed = in_a_terminal(page, seat, f"{solve}; {peek}")
                assert "Solved" in typed and typed.count("Permission denied") == 3, typed
                assert page.request.get(f"{address}/user/{other.user}/api/contents").status == 403

            def solved():
                members = read_class(folder / "class", exercises_in(ROOT), 5).members
                return [member.name for member in members if member.solved]

            assert eventually(lambda: solved() == [seat.user for seat in seats])
            family = psutil.Process(process.pid).children(recursive=True)
            sockets = [each for child in family for each in child.net_connections()]
            assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
            index = Path(seats[0].home, "pilab/notebooks/index.ipynb")
            assert eventually(lambda: "pygments_lexer" in index.read_text(), 60)  # an autosave
            for page in pages:
                page.close()
            process.send_signal(signal.SIGKILL)
            assert eventually(lambda: not any(processes_of(seat.user) for seat in seats), 60)
        # It needs no --yes, since it adds nothing to the machine.
        with hub_of(options, f"--course={course}") as (_, address):
            page = sign_in(browser, address, seats[0].user, seats[0].password)
            page.locator("h1", has_text="Two lessons").wait_for()
            (answer,) = Path(seats[0].home).glob("pilab/exercises/01_*/count_hits.py")
            assert answer.read_text() == exercises_in(ROOT)[0].solution.read_text()
            for place in INSTRUCTOR_ONLY:
                line = max((ROOT / place).read_text().splitlines(), key=len)
                search = shlex.join(["grep", "-rlsF", "-e", line, str(folder), f"{ROOT}/docs"])
                assert in_a_terminal(page, seats[0], f"{search} ~") == ""
            assert "Our own quiz" in (folder / "whole-course" / QUIZ).read_text()
    assert eventually(lambda: not any(processes_of(seat.user) for seat in seats), 60)
    with subprocess.Popen(["sleep", "600"], user=seats[1].uid) as job:
        refused = pilab("hub", folder, "--remove", "--yes")
        job.kill()
    assert "still running sleep" in refused.stderr and seats[0].exists
    assert pilab("hub", folder, "--remove", "--yes").ok
    assert len(list(folder.glob("private/kept/*/pilab/exercises/01_*/count_hits.py"))) == 2


@pytest.mark.slow
def test_the_cards_show_the_address_that_was_asked_for(options):
    with hub_of(options, "--yes", "--address=localhost:9999") as (_, address):
        assert address == "http://localhost:9999"
        assert (options[0] / "cards.html").read_text().count(address) == 2


def test_the_quiz_leaves_the_readable_copy_that_an_older_hub_made(tmp_path, course, monkeypatch):
    monkeypatch.setenv("SUDO_UID", str(tmp_path.stat().st_uid))
    plan = HubPlan(tmp_path / "hub", [], "", 0)
    fill_folder(plan.seats_course, "course", course_files(course, instructor=True))
    copy_course(plan)
    assert (plan.seats_course / "course.toml").exists() and not (plan.seats_course / QUIZ).exists()
    assert (plan.instructors_course / QUIZ).read_bytes() == (course / QUIZ).read_bytes()
    assert plan.instructors_course.stat().st_mode & 0o077 == 0


@pytest.mark.skipif(os.geteuid() != 0, reason="giving a folder away needs root")
@pytest.mark.parametrize(
    ("place", "made_by", "owner"),
    [("hub/class", None, 1234), ("hub/class", 0, 1234), ("hub/class", 99, 99), ("shared", 0, 0)],
)
def test_the_instructor_owns_the_class_folder_that_a_hub_made(
    tmp_path, monkeypatch, place, made_by, owner
):
    monkeypatch.setenv("SUDO_UID", "1234")
    folder = tmp_path / place
    if made_by is not None:
        folder.mkdir(parents=True)
        os.chown(folder, made_by, -1)
    open_instructors_class(HubPlan(tmp_path / "hub", [], str(folder), 0))
    assert folder.stat().st_uid == owner


@pytest.mark.slow
def test_a_process_id_from_before_a_power_cut_is_not_taken_for_a_seats_server(tmp_path):
    pytest.importorskip("jupyterhub")
    from pilab.classroom.hub.jupyter import hub_config

    spawner = hub_config(str(tmp_path), "", 0, []).JupyterHub.spawner_class()
    spawner.load_state({"pid": os.getpid()})
    assert asyncio.run(spawner.poll()) == 0


def stored_seat(options):
    """One seat, which is stored in the hub's folder and has no user yet."""
    folder, prefix = options[0], options[2].removeprefix("--prefix=")
    (folder / "private").mkdir(parents=True, exist_ok=True)
    store_seats(folder, seats := with_new_seats([], 1, prefix, folder.parent / "homes"))
    return seats[0]


@pytest.mark.slow
@pytest.mark.parametrize("last", ["cp", "chown", "groupadd", "useradd"])
def test_a_seat_is_whole_wherever_its_making_was_cut_off(options, monkeypatch, last):
    def run_and_stop(command, **settings):
        finished = run(command, **settings)
        if Path(command[0]).name == last:
            raise PilabError("Killed.", "")
        return finished

    with choosing_numbers():
        seat = stored_seat(options)
        with monkeypatch.context() as patch, pytest.raises(PilabError, match="Killed"):
            patch.setattr("pilab.classroom.hub.seats.run", run_and_stop)
            make_user(seat)
        if not seat.exists:
            make_user(seat)
    home = Path(seat.home)
    assert seat.exists and home.stat().st_mode & 0o777 == 0o700
    assert {each.stat().st_uid for each in (home, home / ".profile")} == {seat.uid}


@pytest.mark.slow
def test_an_old_copy_of_the_folder_cannot_open_or_remove_the_next_classs_seats(options):
    folder, copy = options[0], options[0].with_name("copy")
    with choosing_numbers():
        make_user(stored_seat(options))
        shutil.copytree(folder, copy)
        assert pilab("hub", folder, "--remove", "--yes").ok
        store_seats(folder, [seat := replace(stored_seats(copy)[0], password="the-next-card")])
        make_user(seat)
    for words in ([], ["--remove"]):
        assert "belongs to another class" in pilab("hub", copy, "--yes", *words).stderr
    assert seat.exists and Path(seat.home).exists()


@pytest.mark.slow
def test_a_removed_seats_files_are_closed_to_the_next_class_even_in_a_restored_folder(options):
    folder = options[0]
    with choosing_numbers():
        make_user(seat := stored_seat(options))
    (folder / "private").chmod(0o755)
    note = Path("/tmp", f".{seat.user}")
    note.write_text("mine")
    os.chown(note, seat.uid, seat.uid)
    assert pilab("hub", folder, "--remove", "--yes").ok
    assert (folder / "private").stat().st_mode & 0o077 == 0 and not note.exists()
    assert (folder / f"private/kept/{seat.user}.temporary/{note.name}.1").read_text() == "mine"


def test_a_restored_folder_of_keys_or_answers_is_closed_again(tmp_path):
    plan = HubPlan(tmp_path, [], "", 0)
    for folder in (keys := tmp_path / PRIVATE, plan.instructors_course):
        folder.mkdir()
        folder.chmod(0o755)
    (plan.instructors_course / "course.toml").write_text('title = "Ours"\n')
    copy_course(plan)
    with sole_use_of(tmp_path):
        assert [each.stat().st_mode & 0o077 for each in (keys, plan.instructors_course)] == [0, 0]


def test_seats_that_an_older_pilab_stored_open(tmp_path):
    (tmp_path / "private").mkdir()
    shutil.copy(Path(__file__).with_name("seats-0.2.0.json"), tmp_path / "private/seats.json")
    [seat] = stored_seats(tmp_path)
    assert (seat.user, seat.home, len(seat.password)) == ("pilabtest01", "/home/pilabtest01", 14)


@pytest.mark.slow
def test_it_says_what_it_would_change_and_changes_nothing_unasked(options):
    finished = pilab("hub", *options)
    assert finished.returncode == 2 and "Nothing was changed" in finished.stderr
    assert re.search(r"enough for \d+ seats?.*Add 2 Unix users", finished.stdout, re.DOTALL)
    assert not list(options[0].parent.iterdir())


@pytest.mark.cluster
def test_a_seat_can_run_a_job_on_the_cluster(options):
    with hub_of(options, "--yes"):
        pass  # the practice cluster's hosts know the users that the machine has as they start
    hub = shlex.join([*PILAB, "hub", *map(str, options)])
    # The hub ends with the cluster, once sed has seen it start.
    finished = on_cluster(f"{{ {hub} 2>&1 & }} | sed /Serving/q", "--nodes", "1")
    assert "A seat ran a job on the cluster." in finished.stdout, finished.stdout + finished.stderr


def test_memory_decides_how_many_seats():
    assert [seats_allowed(HUB_MB + 3 * SEAT_MB + more) for more in (-1, 0)] == [2, 3]
    assert seats_allowed(0) == 0


def test_more_seats_keep_the_earlier_cards(tmp_path):
    first = with_new_seats([], 2, "pilabtest", tmp_path)
    seats = with_new_seats(first, 3, "pilabtest", tmp_path)
    assert seats[:2] == first and len({seat.uid for seat in seats}) == 3
    assert f"--uid {seats[2].uid}" in node_script(seats)
    assert seats[2].password not in node_script(seats)


@pytest.mark.parametrize(("prefix", "says"), [("a b;", "cannot begin"), ("used", "in the way")])
def test_names_that_cannot_be_used_are_refused(tmp_path, prefix, says):
    (tmp_path / "used01").mkdir()
    with pytest.raises(UsageError, match=says):
        with_new_seats([], 1, prefix, tmp_path)
