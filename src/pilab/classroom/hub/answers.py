"""Keeps the quiz's answers and the instructor's guide from the seats, which share the machine."""

import ctypes
from pathlib import Path

from pilab.base.processes import run
from pilab.base.storage import make_private_folder
from pilab.classroom.hub.plan import HubPlan
from pilab.classroom.hub.seats import give_to_instructor
from pilab.course.material import INSTRUCTOR_ONLY, material_root
from pilab.course.overlay.compose import course_files
from pilab.publish.output_folder import fill_folder

CLONE_NEWNS = 0x20000


def copy_course(plan: HubPlan) -> None:
    """Keep a whole copy of the course for the instructor, and one without answers for the seats."""
    source = plan.course
    if source is None and plan.seats_course.exists() and not plan.instructors_course.exists():
        source = plan.seats_course  # pilab 0.2.0 kept one whole copy, which the seats could read.
    if source:
        make_private_folder(plan.instructors_course)
        give_to_instructor(plan.instructors_course)
        fill_folder(plan.instructors_course, "course", course_files(source, instructor=True))
    if plan.instructors_course.exists():
        make_private_folder(plan.instructors_course)
        fill_folder(plan.seats_course, "course", course_files(plan.instructors_course))


def hide_installed_answers(plan: HubPlan) -> bool:
    """Make pilab's own quiz and guide look empty to this process and to all that it starts.

    It takes a mount namespace of its own, so nothing changes for the rest of the machine.
    Returns whether that worked: a container may not allow it.
    """
    if ctypes.CDLL(None).unshare(CLONE_NEWNS) != 0:
        return False
    empty = plan.private / "empty"
    empty.touch(0o644)
    pages = filter(Path.exists, (material_root() / page for page in INSTRUCTOR_ONLY))
    # The first step keeps the later ones from spreading to the machine's own mounts.
    steps = [["--make-rslave", "/"], *(["--bind", str(empty), str(page)] for page in pages)]
    return all(run(["mount", *step], timeout=30).ok for step in steps)
