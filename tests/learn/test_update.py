"""Updating a workspace, and giving it a course, loses nothing and leaks nothing."""

import errno
import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pilab.base.errors import PilabError, UsageError
from pilab.base.storage import digest
from pilab.course.exercises import exercises_in, find_exercise
from pilab.course.links import targets_in
from pilab.learn import update
from pilab.learn.course_origin import PACK
from pilab.learn.finding import missing_files, workspace_around
from pilab.learn.manifest import MANIFEST, MANIFEST_FORMAT, is_out_of_step, manifest_of
from pilab.learn.own_course import course_to_serve, with_instructors_files
from pilab.learn.workspace import init_workspace
from tests.support.courses import write_course

LESSON = "# Lesson 80: Ours\n\n**Time:** 5 minutes\n\nTake [the quiz](../docs/quiz.md).\n"


@pytest.fixture
def course(tmp_path):
    files = {"lessons__80_ours.md": LESSON, "docs__quiz.md": "# Quiz\n\nPRIVATE-ANSWER\n"}
    by_editors = ["quiz.md~", "Quiz (1).md", "#quiz.md#", "instructor-guide.md.bak"]
    by_hand = ["quiz_old.md", "Copy of quiz.md", "quiz.txt", "old__quiz.md", "quiz__answers.md"]
    respelled = ["instructor_guide.md", "Instructor's guide.txt", "LessonNotes.md"]
    for copy in [*by_editors, *by_hand, *respelled]:
        files[f"docs__{copy}"] = "PRIVATE"
    folder = write_course(tmp_path / "ours", "lessons = [80]", code__data_txt="1", **files)
    (folder / "code").mkdir(exist_ok=True)
    (folder / "code/questions.md").symlink_to("../docs/quiz.md")
    return folder


@pytest.fixture
def taught(tmp_path, course, monkeypatch):
    """The current folder: a workspace that was made from the course."""
    init_workspace(tmp_path / "taught", course)
    monkeypatch.chdir(tmp_path / "taught")
    return tmp_path / "taught"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def rewrite_manifest(workspace, made_by=None, **files):
    manifest = manifest_of(workspace)
    manifest.made_by = made_by or manifest.made_by
    manifest.files |= files
    MANIFEST_FORMAT.write(workspace / MANIFEST, manifest)


def test_a_stock_workspace_has_no_answers_and_no_link_to_them(workspace_template):
    assert not [*workspace_template.rglob("quiz.*"), *workspace_template.rglob("instructor-guide*")]
    for page in workspace_template.rglob("*.md"):
        names = {target.name for target in targets_in(page.read_text(), page)}
        assert not names & {"quiz.md", "instructor-guide.md"}, page


def test_only_the_instructor_gets_the_courses_own_quiz(taught, course):
    assert not [path for path, content in contents(taught).items() if b"PRIVATE" in content]
    assert "docs/quiz.md" not in zipfile.ZipFile(taught / PACK).namelist()
    assert "Take the quiz." in (taught / "lessons/80_ours.md").read_text()
    (taught / "code/at_hand.md").symlink_to(course / "docs/quiz.md")
    with with_instructors_files(taught) as root:
        assert "PRIVATE" in (root / "docs/quiz.md").read_text()
        assert not any(b"PRIVATE" in content for content in contents(root / "code").values())
        assert course_to_serve(root) == course
    shutil.rmtree(course)
    with with_instructors_files(taught) as root:
        assert not (root / "docs/quiz.md").exists()


@pytest.mark.slow
def test_a_course_removes_only_what_nobody_touched(workspace, course):
    added = {"6": "before.lprof", "7": ".git/HEAD", "8": "my_try.py", "9": "__pycache__/a.pyc"}
    for number, name in added.items():
        path = find_exercise(workspace, number).folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    find_exercise(workspace, "1").answer.write_text("# mine\n")
    before = contents(workspace / "exercises")
    init_workspace(workspace, course)
    worked_on = {"01", "06", "07", "08"}
    assert {path.name[:2] for path in workspace.glob("exercises/*/")} == worked_on
    for path, content in before.items():
        if path.relative_to(workspace).parts[1][:2] in worked_on:
            assert path.read_bytes() == content
    assert not missing_files(workspace) and not list(workspace.glob("notebooks/0*"))
    init_workspace(workspace, leave_course=True)
    assert len(exercises_in(workspace)) > 60 and not (workspace / "lessons/80_ours.md").exists()
    assert not init_workspace(workspace).added


def test_work_on_an_exercise_of_an_earlier_course_is_not_said_to_lack_files(taught):
    (taught / "exercises/80_ours").mkdir(parents=True)
    (taught / "exercises/80_ours/ours.py").write_text("# mine\n")
    assert missing_files(taught)
    rewrite_manifest(taught, **{"exercises/80_ours/ours.py": digest(b"# starter\n")})
    assert not missing_files(taught)


@pytest.mark.slow
def test_a_course_leaves_the_programs_that_a_learners_scripts_use(workspace, course):
    (workspace / "work/mine.py").write_text("from serial_heat import main\n")
    (workspace / "code/lesson08/mine.py").write_text("# It may import what is beside it.\n")
    needed = [*workspace.glob("code/heat/*.py"), *workspace.glob("code/lesson08/*.py")]
    (workspace / "code/heat/plate.py").write_text("old")
    rewrite_manifest(workspace, **{"code/heat/plate.py": digest(b"old")})
    init_workspace(workspace, course)
    assert "def report" in (workspace / "code/heat/plate.py").read_text()
    assert all(path.exists() for path in [workspace / "code/serial_heat.py", *needed])
    assert not (workspace / "code/lesson17").exists()


@pytest.mark.slow
def test_a_correction_arrives_at_the_next_command_unless_it_is_broken(taught, course, pilab):
    lesson = taught / "lessons/80_ours.md"
    assert "up to date" not in pilab("list")
    write_course(course, "lessons = [80, 02]", **{"lessons__80_ours.md": LESSON + "Corrected."})
    printed = pilab("list")
    assert "as it last worked" in printed and str(course) in printed
    assert "as it last worked" not in pilab("list") and "Corrected" not in lesson.read_text()
    write_course(course, "lessons = [80]")
    assert "up to date with its course" in pilab("list") and "Corrected" in lesson.read_text()
    shutil.rmtree(course)
    lesson.unlink()
    pilab("init")
    assert "Corrected" in lesson.read_text()


def test_a_faulty_course_makes_no_workspace(tmp_path):
    with pytest.raises(UsageError, match="course.toml"):
        init_workspace(tmp_path / "new", write_course(tmp_path / "ours", "lesson = [1]"))
    assert not (tmp_path / "new").exists()


def test_a_first_init_that_was_killed_at_once_remembers_its_course(tmp_path, course, monkeypatch):
    def stop(workspace, *_):
        shutil.copytree(workspace, tmp_path / "killed")  # A kill leaves no time to tidy up.
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("pilab.learn.workspace.stage_course", stop)
        init_workspace(tmp_path / "new", course)
    init_workspace(tmp_path / "killed")
    assert [path.name for path in tmp_path.glob("killed/lessons/[0-9]*.md")] == ["80_ours.md"]


def test_a_full_disk_changes_nothing(taught, course, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(taught)
    (course / "code/data_txt").write_text("2")
    monkeypatch.setattr(update, "_write", full)
    with pytest.raises(OSError, match="No space") as raised:
        init_workspace(taught)
    assert contents(taught) == before and raised.value.filename == str(taught)


@pytest.mark.slow
@pytest.mark.parametrize("step", ["_move_folder_in", "_remove_surplus"])
def test_an_update_that_stopped_half_way_is_not_taken_for_an_edit(
    taught, course, pilab, monkeypatch, step
):
    def stop(*_):
        raise KeyboardInterrupt

    (course / "code/data_txt").write_text("2")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(update, step, stop)
        init_workspace(taught)
    assert is_out_of_step(taught)
    (course / "code/data_txt").write_text("3")
    assert "newer" not in pilab("list")
    assert (taught / "code/data_txt").read_text() == "3" and not is_out_of_step(taught)


@pytest.mark.slow
def test_two_updates_at_once_take_turns(tmp_path, course):
    with ThreadPoolExecutor() as pool:
        both = list(pool.map(lambda _: init_workspace(tmp_path / "new", course), range(2)))
    assert sorted(bool(each.added) for each in both) == [False, True]
    assert not any(each.kept or each.removed for each in both)


def test_an_older_pilab_leaves_a_newer_workspace_alone(taught, pilab):
    (taught / "Makefile").write_text("newer")
    rewrite_manifest(taught, made_by="0.10.0", Makefile=digest(b"newer"))
    assert "made by pilab 0.10.0" in pilab("list") and "Upgrade pilab" in pilab("init", status=1)
    assert (taught / "Makefile").read_text() == "newer"


def test_an_edited_helper_that_still_works_stays_and_ours_is_offered(taught, pilab):
    helper = Path("code/pi_helpers.py")
    ours = helper.read_text()
    helper.write_text(ours + "# my note\n")
    rewrite_manifest(taught, **{str(helper): digest(b"an earlier version")})
    assert "newer version" in pilab("init") and "my note" in helper.read_text()
    assert (update.NEWER / helper).read_text() == ours
    helper.rename("work/mine.py")
    assert "newer version" not in pilab("init") and helper.read_text() == ours


def test_a_notebook_that_jupyter_saved_again_is_updated(taught, course):
    path = taught / "notebooks/80_ours.ipynb"
    notebook = json.loads(path.read_text())
    notebook["metadata"]["language_info"]["version"] = "3.11.2"
    path.write_text(json.dumps(notebook))
    (course / "lessons/80_ours.md").write_text(LESSON + "\nCorrected.\n")
    assert "notebooks/80_ours.ipynb" in init_workspace(taught).updated


def test_init_within_a_workspace_makes_no_second_one(taught, pilab, monkeypatch):
    monkeypatch.chdir("lessons")
    assert f"Workspace {taught}: 0 files added" in pilab("init")


def test_an_answer_is_called_outdated_only_if_its_starter_has_a_new_name(tmp_path):
    name, workspace = "exercises/01_count_hits/count_hits.py", tmp_path / "ws"
    init_workspace(workspace, write_course(tmp_path / "ours", "lessons = [1]"))
    manifest = manifest_of(workspace)
    manifest.files[name] = "the digest of an earlier starter"
    MANIFEST_FORMAT.write(workspace / MANIFEST, manifest)
    answer = (workspace / name).read_text() + "# Mine\n"
    for text, outdated in [(answer, []), (answer.replace("count_hits", "hits"), [name])]:
        (workspace / name).write_text(text)
        assert init_workspace(workspace).superseded == outdated
        assert (workspace / name).read_text() == text


def test_a_workspace_is_found_while_it_lacks_its_lessons_or_its_exercises(
    tmp_path, course, pilab, monkeypatch
):
    def stop(*_):
        raise KeyboardInterrupt

    workspace = tmp_path / "mine"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(update, "_remove_surplus", stop)
        write_course(course, "lessons = [1]")
        init_workspace(workspace, course)
    monkeypatch.chdir(workspace / "work")
    assert "0 of 2 solved" in pilab("list")
    shutil.rmtree(workspace / "exercises")
    assert "01_count_hits is missing" in pilab("check", status=2)
    assert "Missing" in pilab("check", "--all", status=1)
    shutil.rmtree(workspace / "lessons")
    assert workspace_around(workspace / "work") is None


def test_a_courses_new_file_is_offered_if_the_learner_has_one_of_that_name(taught, course):
    (taught / "code/times.csv").write_text("mine")
    (course / "code/times.csv").write_text("ours")
    assert init_workspace(taught).superseded == ["code/times.csv"]
    assert (taught / "code/times.csv").read_text() == "mine"
    assert (taught / update.NEWER / "code/times.csv").read_text() == "ours"


def test_a_courses_file_may_become_a_folder_and_a_file_again(taught, course):
    data = course / "code/data_txt"
    data.unlink()
    data.mkdir()
    (data / "part").write_text("2")
    init_workspace(taught)
    assert (taught / "code/data_txt/part").read_text() == "2"
    shutil.rmtree(data)
    data.write_text("3")
    init_workspace(taught)
    assert (taught / "code/data_txt").read_text() == "3"


def test_a_learners_file_where_a_folder_must_be_is_named_and_nothing_changes(taught, course):
    (taught / "code/extra").write_text("mine")
    (course / "code/extra").mkdir()
    (course / "code/extra/part").touch()
    before = contents(taught)
    with pytest.raises(PilabError, match=r"needs a folder .*code/extra, but a file"):
        init_workspace(taught)
    assert contents(taught) == before


def test_a_link_to_a_disk_that_is_away_stays(taught):
    (link := taught / "code/data_txt").unlink()
    link.symlink_to(taught / "unplugged/data_txt")
    assert init_workspace(taught).kept == ["code/data_txt"] and link.is_symlink()


def test_what_cannot_be_packed_is_named_and_the_last_good_course_stays(taught, course):
    (course / "code/shared").symlink_to(course / "docs")
    assert "code/shared is a link to a folder" in init_workspace(taught).course_problem
    (course / "code/shared").unlink()
    try:
        (course / "code/caf\udce9.csv").touch()
    except OSError:
        return  # A Mac's disk takes no such name.
    assert "code/caf\ufffd.csv" in init_workspace(taught).course_problem
