"""Passes an instructor's course from their server to the learners who have joined it."""

import shutil
import tempfile
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from pilab.base.errors import PilabError
from pilab.base.processes import scratch_folder
from pilab.classroom.client import ask, download
from pilab.classroom.membership import membership_of
from pilab.course.editions import edition_of_folder, edition_of_pack
from pilab.course.material import material_root
from pilab.course.overlay.proofreading import require_packable
from pilab.course.packing import MAX_PACKED_BYTES, pack_course, unpack_course
from pilab.learn.course_origin import PACK, origin_of
from pilab.learn.manifest import STATE
from pilab.learn.own_course import Download

GLANCE_SECONDS = 1
DOWNLOAD_SECONDS = 120  # The server may first have to pack a large course, on a Pi.
PAUSE_SECONDS = 60
PAUSE_MARK = f"{STATE}/course-paused"


class Handout:
    """A server's course as one checked file, which is packed again only when its folder changes."""

    def __init__(self, course: Path | None, scratch: Path) -> None:
        self._fault = ""  # This is what was wrong with the edition that was tried last.
        self._folder = course if course and course.is_dir() else None
        self._pack = scratch / "course.zip"
        self._packing = threading.Lock()
        self._tried = ""  # This edition of the folder was packed last, or found to be faulty.
        if self._folder:
            self._tried = edition_of_folder(self._folder)
            self._repack(self._folder)
        elif course:
            shutil.copyfile(course, self._pack)
        self._first_edition = edition_of_pack(self._pack)

    @property
    def problem(self) -> str:
        """Why learners get the last good course, or "" if they get the folder as it is."""
        fault = self._fault
        if self._folder:
            try:
                edition_of_folder(self._folder)
            except (PilabError, OSError) as error:
                fault = str(error)
        return fault and f"Learners get the course as it last worked. {fault}"

    @property
    def is_corrected(self) -> bool:
        """Whether learners get a later course than the one with which the server started."""
        return self.edition() != self._first_edition

    def edition(self) -> str:
        """The edition that `open` would give, as far as can be said at once. Empty if none."""
        return self._untried_edition() or edition_of_pack(self._pack)

    def open(self) -> BinaryIO:
        """The packed course. It stays whole for its reader, even if a newer one replaces it."""
        if not self._pack.exists():
            raise PilabError("This class has no course of its own.")
        with self._packing:
            if self._folder and (edition := self._untried_edition()):
                try:
                    self._repack(self._folder)
                    self._fault = ""
                except (PilabError, OSError) as error:
                    self._fault = str(error)
                self._tried = edition
            return self._pack.open("rb")

    def _untried_edition(self) -> str:
        with suppress(PilabError, OSError):  # The folder may be gone, or in the middle of a save.
            if self._folder and (edition := edition_of_folder(self._folder)) != self._tried:
                return edition
        return ""

    def _repack(self, course: Path) -> None:
        require_packable(course)
        with tempfile.TemporaryDirectory(dir=self._pack.parent) as scratch:
            pack = Path(scratch, self._pack.name)
            pack_course(course, pack)
            unpack_course(pack, Path(scratch), str(course))
            pack.replace(self._pack)


@contextmanager
def handing_out(course: Path | None) -> Iterator[Handout]:
    """A handout of the course, which is a folder or a workspace's packed copy of one."""
    with scratch_folder() as scratch:
        yield Handout(course, scratch)


def server_followed(workspace: Path) -> str | None:
    """The join address of the learner's class, unless they chose their lessons in another way."""
    origin = origin_of(workspace)
    with suppress(PilabError):  # A damaged membership is explained when a report is sent.
        membership = membership_of(workspace)
        if membership and membership.uses_server and not (origin.folder or origin.declined):
            return membership.place
    return None


@contextmanager
def fetched_course(address: str, workspace: Path, seconds: float) -> Iterator[Download | None]:
    """The server's course, or None if it has none or the workspace has that edition already.

    The server has `seconds` to say which edition it has.
    """
    edition = ask(address, uuid.uuid4().hex, "edition", seconds=seconds).get("edition")
    origin = origin_of(workspace)
    is_held = not origin.folder and edition == edition_of_pack(workspace / PACK)
    if not edition or is_held or workspace == material_root():
        yield None
        return
    with scratch_folder() as scratch:
        pack = scratch / "course.zip"
        with pack.open("wb") as file:
            download(address, pack.name, file, seconds=DOWNLOAD_SECONDS, max_bytes=MAX_PACKED_BYTES)
        yield Download(pack)


def pause_fetching(workspace: Path) -> None:
    """Spare the next commands a wait that has just been in vain."""
    with suppress(OSError):
        (workspace / PAUSE_MARK).touch()


def is_fetching_paused(workspace: Path) -> bool:
    mark = workspace / PAUSE_MARK
    return mark.exists() and abs(time.time() - mark.stat().st_mtime) < PAUSE_SECONDS
