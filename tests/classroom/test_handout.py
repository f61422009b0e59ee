"""A course travels from the class server to those who have joined it."""

import socket
import zipfile

import pytest

from pilab.base.errors import PilabError
from pilab.classroom import handout
from pilab.classroom.client import ask
from pilab.course.packing import unpack_course
from pilab.learn.workspace import init_workspace
from tests.support.class_server import class_server
from tests.support.courses import write_course

LESSON = "# Lesson 80: Ours\n\n**Time:** 5 minutes\n"


@pytest.fixture
def course(tmp_path):
    files = {"lessons__80_ours.md": LESSON, "docs__quiz.md": "# Quiz\n\nPRIVATE-ANSWER\n"}
    return write_course(tmp_path / "ours", "lessons = [80]", **files)


def has_page(served, lesson):
    return ask(served.join, "", f"has/lessons/{lesson}.html")["has"]


def test_the_desk_can_say_why_a_course_that_grew_too_large_is_not_handed_out(course):
    with handout.handing_out(course) as served:
        with (course / "lessons/film.mp4").open("wb") as film:
            film.truncate(201_000_000)
        assert "over 200 MB" in served.problem and not served.is_corrected
        (course / "lessons/film.mp4").write_bytes(b"short")
        assert not served.problem and served.is_corrected


def test_the_last_good_course_is_handed_out_and_packed_only_once(course, monkeypatch):
    with handout.handing_out(course) as served:
        edition = served.edition()
        with served.open() as file:
            good = file.read()
        assert b"Lesson 80" in good and b"PRIVATE" not in good
        write_course(course, "lessons = [80, 02]")
        with served.open() as file:
            assert file.read() == good
        assert served.edition() == edition and f"{course}/course.toml" in served.problem
        monkeypatch.delattr(handout, "pack_course")
        served.open().close()


@pytest.mark.parametrize("name", ["../outside.py", "/outside.py", "code/../../x", ".pilab/x"])
def test_a_file_that_is_no_part_of_a_course_is_refused(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "course.zip", "w") as archive:
        archive.writestr(name, "")
    with pytest.raises(PilabError, match="no part of a course"):
        unpack_course(tmp_path / "course.zip", tmp_path, "the course")


@pytest.mark.slow
def test_a_correction_reaches_a_learner_and_a_stopped_server_is_not_mentioned(
    course, tmp_path, pilab, monkeypatch
):
    workspace = tmp_path / "ann"
    monkeypatch.setattr(handout, "GLANCE_SECONDS", 60)
    with class_server(tmp_path / "class", "--course", course) as served:
        pilab("init", str(workspace), "--class", served.join, "--name", "Ann")
        monkeypatch.chdir(workspace)
        assert has_page(served, "80_ours") and not has_page(served, "01_estimating_pi")
        (course / "lessons/80_ours.md").write_text(LESSON + "\nCorrected.\n")
        assert not has_page(served, "80_ours")  # So `pilab read` makes the corrected one.
        assert "up to date with its course" in pilab("list")
        assert "Corrected" in (workspace / "lessons/80_ours.md").read_text()
        quiet = pilab("list")
    assert "up to date" not in quiet and pilab("list") == quiet
    assert "does not answer" in pilab("init")

    monkeypatch.setattr(handout, "GLANCE_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", served.port)):  # It takes calls, and never replies.
        assert pilab("list") == quiet and handout.is_fetching_paused(workspace)


@pytest.mark.slow
def test_a_class_served_from_a_workspace_has_the_courses_own_quiz(course, tmp_path):
    question = "**Question:** Ours?\n\n- **A.** Yes\n- **B.** No\n\n"
    answer = "<details><summary>Answer</summary>\n\n**A.** It is.\n\n</details>\n"
    (course / "docs/quiz.md").write_text(f"# Quiz\n\n{question}{answer}")
    init_workspace(tmp_path / "mine", course)
    with class_server(tmp_path / "class", cwd=tmp_path / "mine") as served:
        served.show("before")
        assert "Ours?" in served.as_learner("a", "poll")[1]
        assert "Lesson 80" in served.as_learner("a", "course.zip")[1]
