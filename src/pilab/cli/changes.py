"""Says what an update of a workspace changed."""

import shlex

from pilab.base.text import counted
from pilab.cli.terminal import as_typed, complain, note
from pilab.learn.course_origin import PACK
from pilab.learn.manifest import pilab_version
from pilab.learn.update import NEWER, Changes

NAMED_AT_MOST = 8


def show_update(changes: Changes) -> None:
    """Say in one line what changed, if anything did, and then what needs the learner's eye."""
    if changes.is_upgrade or changes.added or changes.updated or changes.removed:
        follows_course = not changes.is_upgrade and (changes.workspace / PACK).exists()
        with_what = "its course" if follows_course else f"pilab {pilab_version()}"
        note(f"Brought this workspace up to date with {with_what}: {summary_of(changes)}.")
    show_edited_files(changes)


def summary_of(changes: Changes) -> str:
    summary = f"{counted(len(changes.added), 'file')} added, {len(changes.updated)} updated"
    return f"{summary}, {len(changes.removed)} removed" if changes.removed else summary


def show_edited_files(changes: Changes) -> None:
    workspace = changes.workspace
    if changes.course_problem:
        complain(f"Note: you keep the course as it last worked. {changes.course_problem}")
    for name, copy in changes.replaced.items():
        note(f"{name} needed a newer version to work. Yours is kept in {as_typed(copy)}")
    if changes.superseded:
        note("These stay as you changed them, but pilab has a newer version of each:")
        for line in listed(changes.superseded):
            note(line)
        pair = (workspace / changes.superseded[0], workspace / NEWER / changes.superseded[0])
        note(f"To compare: diff {shlex.join(map(as_typed, pair))}")
        note("To get the newer one: move yours to work/, then run `pilab init`.")


def listed(names: list[str]) -> list[str]:
    """An indented line for each of the first few names, and one that counts the rest."""
    lines = [f"  {name}" for name in names[:NAMED_AT_MOST]]
    rest = len(names) - len(lines)
    return [*lines, f"  and {rest} more"] if rest else lines
