"""A learner's first morning, in the workspace of a course that comes with pilab."""

import os
import re
import shutil
import time
import urllib.error
import urllib.request
import webbrowser

import pytest

from pilab.base.processes import run, running
from pilab.cli.read import address_for_browser
from pilab.course.exercises import find_exercise
from pilab.course.material import files_under
from pilab.course.named_courses import NAMED, NAMES, course_folder
from pilab.course.syllabus import syllabus_of
from pilab.learn.course_origin import origin_of
from pilab.learn.progress import open_progress
from pilab.learn.whereabouts import current_exercise
from pilab.publish.site.build import site_of
from tests.lessons.timetables import ROUTES
from tests.support.commands import PILAB, ROOT, eventually

CORE = ROUTES["half-day"].exercises


@pytest.fixture
def half_day(tmp_path, course_template, monkeypatch):
    folder = shutil.copytree(course_template("half-day"), tmp_path / "my pilab")
    monkeypatch.chdir(folder)
    return folder


def solve(workspace, exercise):
    with open_progress(workspace) as progress:
        progress.of(exercise).solved, progress.last_checked = True, exercise.name


def current(workspace):
    with open_progress(workspace) as progress:
        return current_exercise(syllabus_of(workspace), progress)


def test_the_half_day_is_small_and_its_record_holds_no_path(half_day):
    assert sum(path.is_file() for path in half_day.rglob("*")) <= 150
    assert len(list(half_day.glob("code/*"))) <= 12
    assert origin_of(half_day).folder == "half-day"


def test_a_name_is_taken_as_people_type_it_and_their_own_folder_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "half-day").mkdir()
    assert course_folder("Half day") == course_folder("half-day") == NAMED / "half-day"
    (tmp_path / "half-day/course.toml").touch()
    assert course_folder("half-day").resolve() == tmp_path / "half-day"


@pytest.mark.parametrize("command", ["init", "site", "bundle", "class", "hub"])
def test_a_wrong_name_is_answered_with_the_right_ones(pilab, command):
    assert "half-day, full-day" in pilab(command, "--course", "week", status=2)


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_a_workspace_has_its_courses_exercises_and_the_programs_that_are_named(
    course_template, name
):
    workspace = course_template(name)
    (stage,) = syllabus_of(workspace).stages
    assert {each.number for each in stage.exercises} == set(ROUTES[name].exercises)
    for page in [*workspace.glob("lessons/[0-9]*.md"), *workspace.glob("exercises/*/*.md")]:
        for place in re.findall(r"\bcode/[\w/.]*\w", page.read_text()):
            assert (workspace / place).exists() == (ROOT / place).exists(), page


@pytest.mark.slow
def test_the_half_days_checks_pass_its_solutions_and_its_pages_are_whole(half_day):
    for number in CORE:
        finished = run([*PILAB, "check", "--solutions", str(number)], timeout=300)
        assert finished.ok, finished.stdout + finished.stderr
    assert site_of(half_day).problems == []


@pytest.mark.slow
def test_one_command_adds_the_rest_and_keeps_the_work(half_day, pilab, workspace_template):
    answer = find_exercise(half_day, "1").answer
    answer.write_text("mine")
    assert "pilab init --all-lessons" in pilab("check", "17", status=2)
    assert "pilab read" in pilab("init", "--all-lessons")
    assert answer.read_text() == "mine"
    places = [
        {p.relative_to(top) for p in files_under(top)} for top in (half_day, workspace_template)
    ]
    assert places[0] == places[1]


def test_a_plain_workspace_leads_through_the_core_first_and_never_to_an_extra(workspace):
    syllabus, order = syllabus_of(workspace), []
    while len(order) < len(CORE) + 1:
        solve(workspace, exercise := current(workspace))
        order.append(exercise)
    assert {each.number for each in order[:-1]} == set(CORE)
    assert order[-1].lesson_number == 7
    stretch = [each.is_stretch for each in syllabus.extras]
    assert stretch == sorted(stretch) and sum(stretch) == sum(
        e.is_stretch for e in syllabus.exercises
    )


def test_the_exercise_saved_last_is_the_current_one_and_a_skipped_one_waits(half_day):
    first, second, *_, last = syllabus_of(half_day).stages[0].exercises
    extra = find_exercise(half_day, "2")
    for seconds, exercise in enumerate([last, extra], 1):
        exercise.answer.write_text("mine")
        os.utime(exercise.answer, (seconds, seconds))
        assert current(half_day) == exercise
    with open_progress(half_day) as progress:
        progress.of(second).checked_at = 3
    assert current(half_day) == second
    solve(half_day, last)
    assert current(half_day) == first


def test_times_from_a_clock_that_was_ahead_do_not_choose_the_exercise(half_day):
    first, _, third, *_ = syllabus_of(half_day).stages[0].exercises
    tomorrow = time.time() + 24 * 3600
    first.answer.write_text("mine")
    os.utime(first.answer, (tomorrow, tomorrow))
    solve(half_day, first)
    with open_progress(half_day) as progress:
        progress.of(first).checked_at = tomorrow - 1
    third.answer.write_text("mine")
    assert current(half_day) == third


@pytest.mark.parametrize("name", [None, pytest.param("two-days", marks=pytest.mark.slow)])
def test_the_list_fits_a_terminal_wherever_the_learner_is(
    name, workspace, course_template, pilab, monkeypatch, tmp_path
):
    folder = shutil.copytree(course_template(name), tmp_path / name) if name else workspace
    monkeypatch.chdir(folder)
    exercises = syllabus_of(folder).exercises
    for exercise in exercises[::7]:
        with open_progress(folder) as progress:
            progress.last_checked = exercise.name
        lines = pilab("list").splitlines()
        assert len(lines) <= 22 and max(map(len, lines)) < 80
        assert [exercise.title in line for line in lines if "you are here" in line] == [True]
    assert all(each.title in pilab("list", "--all") for each in exercises[::20])


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_pages_in_another_encoding_are_named_and_stop_no_exercise(half_day, pilab, encoding):
    before, first = syllabus_of(half_day), find_exercise(half_day, "1")
    pages = [half_day / "lessons/index.md", *half_day.glob("lessons/0[13]_*.md"), first.page]
    for page in pages:
        page.write_bytes(f"{page.read_text()}\nCafé\n".encode(encoding, "replace"))
    (half_day / "lessons/09_away.md").symlink_to("nowhere")
    assert syllabus_of(half_day) == before
    listed = pilab("list")
    assert "you are here" in listed and "\ufffd" not in listed
    assert all(f"{page.name} is not UTF-8" in listed for page in pages)
    assert "hint 1 of" in pilab("hint")


def test_read_opens_a_lesson_with_its_answers_folded(half_day, pilab, monkeypatch):
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    monkeypatch.setenv("DISPLAY", ":9")
    monkeypatch.setattr(webbrowser, "open", (opened := []).append)
    assert "0 to 6" in pilab("read", "7", status=2)
    pilab("read", "2")
    page = half_day / "site/lessons/02_profiling.html"
    assert opened == [page.as_uri()] and "<details" in page.read_text()


@pytest.mark.slow
def test_over_ssh_read_serves_the_pages_at_a_secret_address(half_day, tmp_path):
    assert address_for_browser("fe80::1%lo") == "127.0.0.1"
    log, environment = tmp_path / "log", {**os.environ, "SSH_CONNECTION": "::1 5 127.0.0.1 22"}
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    with log.open("wb") as file, running([*PILAB, "read"], env=environment, stdout=file):
        assert eventually(lambda: "Ctrl-C" in log.read_text())
        server, secret = re.search(r"(http://127.0.0.1:\d+)/(\w+)/index", log.read_text()).groups()
        with fetch(f"{server}/{secret}/index.html", timeout=30) as reply:
            assert b"Half a day" in reply.read()
        with pytest.raises(urllib.error.HTTPError, match="404") as refused:
            fetch(f"{server}/index.html", timeout=30)
        refused.value.close()
