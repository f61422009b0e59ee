"""Puts a course's site and a class together, to be served to a room."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path

from pilab.base.processes import scratch_folder
from pilab.base.storage import write_whole
from pilab.classroom.folder import (
    ADDRESS_FILE,
    LONG_GAP_SECONDS,
    last_used,
    open_class,
    sole_use_of,
)
from pilab.classroom.handout import handing_out
from pilab.classroom.keys import keys_of
from pilab.classroom.polls import polls_in
from pilab.classroom.server.app import ClassServer
from pilab.classroom.server.listening import listening, room_address
from pilab.classroom.server.served import ServedClass
from pilab.classroom.votes import Room
from pilab.course.exercises import exercises_in
from pilab.learn.own_course import course_to_serve
from pilab.publish.render.markdown import Renderer
from pilab.publish.site.build import build_site


@contextmanager
def open_room(
    folder: Path,
    root: Path,
    *,
    bind: str,
    port: int,
    address: str | None,
    stuck_minutes: float,
    course: Path | None,
) -> Iterator[ClassServer]:
    """A server for the class in `folder` and the material in `root`, ready to `run()`.

    Learners who join are given the `course`, or else that of the workspace `root`.
    """
    with ExitStack() as stack:
        open_class(folder)
        require_folder = stack.enter_context(sole_use_of(folder))
        listener = stack.enter_context(listening(bind, port))
        shown = room_address(listener, address)
        used = last_used(folder)
        keys, room = keys_of(folder), Room(folder, polls_in(root))
        room.resume(after_long_gap=used is not None and time.time() - used > LONG_GAP_SECONDS)
        # Members of the shared folder are on this machine's own network, whatever the room is told.
        own_address = f"{room_address(listener).shown}/join/{keys.join_code}"
        stack.enter_context(_leaving_address(folder, own_address))
        site = stack.enter_context(scratch_folder())
        build_site(root, site)
        served = ServedClass(
            folder=folder,
            require_folder=require_folder,
            keys=keys,
            room=room,
            exercises=exercises_in(root),
            site=site,
            as_html=cache(partial(_as_html, Renderer(root, {}))),
            address=shown,
            stuck_minutes=stuck_minutes,
            handout=stack.enter_context(handing_out(course or course_to_serve(root))),
        )
        yield ClassServer(served, listener)


@contextmanager
def _leaving_address(folder: Path, join_address: str) -> Iterator[None]:
    notice = folder / ADDRESS_FILE
    write_whole(notice, join_address.encode())
    notice.chmod(0o644)
    try:
        yield
    finally:
        notice.unlink(missing_ok=True)


def _as_html(renderer: Renderer, text: str) -> str:
    """Part of a lesson, for a page elsewhere. Its links become text, as some stand in buttons."""
    tokens = renderer.markdown.parse(text)
    for part in (part for token in tokens for part in token.children or []):
        part.hidden = part.type in ("link_open", "link_close")
        if part.type == "image":
            part.attrSet("src", f"/lessons/{part.attrs['src']}")
    return renderer.html_of(tokens)
