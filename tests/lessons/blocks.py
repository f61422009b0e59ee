"""Tries a lesson's blocks, and can write what they printed into the lesson."""

import textwrap

from pilab.authoring.blocks import try_blocks
from pilab.authoring.matching import align
from pilab.course.lessons import read_lesson


def work_through(path, workspace, record=False):
    """A message for each block that went wrong. `record` writes the output into the lesson."""
    lesson = read_lesson(path)
    lines = lesson.text.split("\n")
    faults = []
    # From the end, so that writing one block does not move those that are still to be written.
    for tried in reversed(list(try_blocks(lesson, workspace))):
        if record and (output := fresh_output(tried)) is not None:
            place = tried.block.lines
            indent = lines[place.start].partition("`")[0]
            lines[place.start + 1 : place.stop - 1] = [textwrap.indent(x, indent) for x in output]
        elif tried.fault:
            faults.insert(0, tried.fault)
    if record:
        path.write_text("\n".join(lines))
    return faults


def fresh_output(tried):
    """An empty block gets all that was printed, and any other the lines that match its own."""
    block, printed = tried.block, tried.printed
    if block.language != "text" or printed is None or block.save_as:
        return None
    if tried.has_failed or block.notes.keys() & {"not run", "excerpt"}:
        return None
    if not block.content.strip():
        return [line.rstrip() for line in printed.strip("\n").splitlines()]
    return align(block.content, printed, block.notes)
