"""Tries a course as its learners will meet it, and says what would not work."""

import importlib.util
import os
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pilab.authoring.blocks import try_blocks
from pilab.base.errors import PilabError
from pilab.base.processes import run, tool_environment
from pilab.base.progress import OnStep, Step, unwatched
from pilab.base.text import counted
from pilab.course.exercises import Exercise, exercise_folders
from pilab.course.lessons import Lesson, lessons_in
from pilab.course.material import FOLDERS
from pilab.course.model import Course
from pilab.course.overlay.compose import ComposedCourse, composed
from pilab.course.overlay.renaming import NODES_IN_LESSONS
from pilab.course.overlay.settings import FILE
from pilab.course.timetable import Timetable, timetable_of
from pilab.learn.grader import Grader
from pilab.learn.workspace import init_workspace
from pilab.publish.site.build import site_of


@dataclass(frozen=True)
class Remark:
    text: str
    is_fault: bool = True  # Any other remark is a warning.


@dataclass(frozen=True)
class Review:
    title: str
    timetable: Timetable
    remarks: list[Remark]
    exercise_count: int

    @property
    def faults(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.is_fault]


def review_course(folder: Path, run_blocks: bool = False, progress: OnStep = unwatched) -> Review:
    """With `run_blocks`, each lesson's commands are run too, in a workspace beside the course."""
    with composed(folder) as course:
        route, exercises = course.settings.route, exercise_folders(course.root)
        remarks = [Remark(text, is_fault=False) for text in _warnings(folder, course)]
        progress(Step("Trying the links"))
        try:
            remarks += map(Remark, site_of(course.root, instructor=True).problems)
        except PilabError as error:
            remarks.append(Remark(str(error)))
        with Grader() as grader:
            for done, exercise in enumerate(exercises):
                progress(Step(f"Trying exercise {exercise.name}", done, len(exercises)))
                is_own = any(exercise.name in place.parts for place in course.own)
                remarks += map(Remark, _exercise_faults(exercise, grader, is_own))
        if run_blocks:
            remarks += _block_remarks(folder, progress)
        timetable = timetable_of(Course(course.root), route)
        shown = [Remark(r.text.replace(f"{course.root}/", ""), r.is_fault) for r in remarks]
        return Review(route.title, timetable, list(dict.fromkeys(shown)), len(exercises))


def _warnings(folder: Path, course: ComposedCourse) -> Iterator[str]:
    for number, needed in course.gaps:
        where = "comes later" if needed in course.settings.route.lessons else "is left out"
        yield f"Lesson {number:02} builds on lesson {needed:02}, which {where}."
    model = Course(course.root)
    predictions = [each for lesson in model.lessons.values() for each in lesson.predictions]
    for question in [*(each for each in predictions if each.options), *model.quiz]:
        if not question.can_be_voted_on:
            yield (
                f"Question {question.id} cannot be voted on. It needs options such as "
                "`- **A.** Yes`, and a folded answer that opens with the right one, as `**A.**`."
            )
    for name in dict.fromkeys(Path(*place.parts[:2]) for place in course.unused):
        yield f"{name} is not used. It needs a lesson that is in `lessons`, in {FILE}."
    for path in folder.glob("[!.]*"):
        if path.name not in (*FOLDERS, FILE, "README.md") and (
            path.suffix == ".md" or path.name.lower().rstrip("s") + "s" in FOLDERS
        ):
            yield f"{path.name} is not used. A course's files go in {'/, '.join(FOLDERS)}/."
    if 0 < len(nodes := course.settings.cluster.nodes) < NODES_IN_LESSONS:
        yield (
            f"The cluster has {counted(len(nodes), 'node')}, and the stock job scripts ask for "
            f"{NODES_IN_LESSONS}. Copy them into the course, and change that."
        )


def _exercise_faults(exercise: Exercise, grader: Grader, is_own: bool) -> Iterator[str]:
    """An exercise that the course changed has its other stored answers graded too."""
    if missing := exercise.missing():
        yield from (f"{path} is missing." for path in missing)
        return
    right, wrong = (
        sorted(exercise.solutions.glob(f"{kind}/[!._]*")) for kind in ("right", "wrong")
    )
    answers = {exercise.answer: False, exercise.solution: True}
    if is_own:
        answers |= dict.fromkeys(right, True) | dict.fromkeys(wrong, False)
    try:
        for answer, should_pass in answers.items():
            failure = grader.grade(exercise, answer).failure
            if should_pass and failure:
                yield f"{answer} fails the check '{failure.sentence}':\n{failure.message}"
            elif not (should_pass or failure):
                yield f"{answer} passes every check, but should fail one."
    except PilabError as error:
        yield f"{error.cause}\n{error.details}"


def _block_remarks(folder: Path, progress: OnStep) -> Iterator[Remark]:
    # Not in /tmp: a cluster's nodes must see the workspace.
    with tempfile.TemporaryDirectory(prefix=".check-", dir=folder) as scratch:
        workspace = Path(scratch).resolve()
        init_workspace(workspace, folder)
        lessons = lessons_in(workspace)
        for done, lesson in enumerate(lessons):
            progress(Step(f"Trying lesson {lesson.name}", done, len(lessons)))
            if lacking := _lacking(lesson):
                yield Remark(f"{lesson.path.name} was not run: it needs {lacking}.", False)
                continue
            for tried in try_blocks(lesson, workspace):
                if tried.fault:
                    yield Remark(tried.fault.rstrip(), tried.has_failed)


def _lacking(lesson: Lesson) -> str:
    """What the lesson needs and this machine does not have, if anything."""
    if os.geteuid() and any("on cluster" in block.notes for block in lesson.blocks()):
        return "root, for a practice cluster"
    path = tool_environment()["PATH"]
    for need in lesson.needs:
        if need == "cluster":
            if not (shutil.which("sinfo", path=path) and run(["sinfo"], timeout=10).ok):
                return "a cluster, and no Slurm answers here"
        elif not (importlib.util.find_spec(need) or shutil.which(need, path=path)):
            return need
    return ""
