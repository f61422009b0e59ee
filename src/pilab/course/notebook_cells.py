"""Divides a page of the course into a notebook's cells."""

import textwrap
from collections.abc import Callable, Iterator

from pilab.course.document import Document
from pilab.course.notebook_file import Cell
from pilab.course.structure import Block, Part

# Two notes let a lesson give other steps in a notebook than in a terminal.
LEFT_OUT = "not in notebooks"  # Above a heading, it leaves out the whole section.
REPLACED = "in notebooks"

OUR_OUTPUT = "<details><summary>What our machine printed</summary>\n\n{}\n\n</details>"
# JupyterLab has no callouts, but it does colour these classes.
CALLOUT_CLASSES = {"NOTE": "info", "TIP": "success", "IMPORTANT": "info", "CAUTION": "danger"}
NEW_CELL = Cell("markdown", "")

CodeOf = Callable[[Block], list[str]]


def cells_of(page: Document, code_of: CodeOf | None, *, is_task: bool = False) -> list[Cell]:
    """A cell for each section, which JupyterLab can fold, and cells for the blocks that can run.

    `code_of` gives a block's code cells. With none, the page is only for reading. A task's
    headings go two levels down, since it becomes a part of its lesson.
    """
    cells: list[Cell] = []
    prose: list[str] = []
    for piece in [*_pieces(page, code_of, is_task), NEW_CELL]:
        if isinstance(piece, str):
            prose.append(piece)
        else:
            cells += [Cell("markdown", "\n".join(prose).strip("\n")), piece]
            prose = []
    return [cell for cell in cells if cell.source.strip()]


def _pieces(page: Document, code_of: CodeOf | None, is_task: bool) -> Iterator[Cell | str]:
    """The page in order, as whole cells and as the lines of prose between them."""
    lines = page.text.split("\n")
    levels = {heading.line: heading.level for heading in page.headings}
    left_out = _left_out(page)
    blocks = [block for block in page.blocks() if _stands_alone(block, lines)] if code_of else []
    position, ran = 0, False
    for part in page.parts:
        yield from lines[position : part.lines.start]
        position = part.lines.stop
        if part.kind == "comment" or part.lines.start in left_out:
            continue
        inner = [block for block in blocks if block.lines.start in part.lines]
        if part.kind == "heading":
            yield NEW_CELL
            is_lowered = is_task and levels[part.lines.start] <= 4 and part.text.startswith("#")
            yield f"##{part.text}" if is_lowered else _as_prose(part)
        elif code_of and inner and REPLACED not in part.notes:
            position = part.lines.start
            for block in inner:
                yield from lines[position : block.lines.start]
                position = block.lines.stop
                fence = "\n".join(lines[block.lines.start : position])
                code = [] if _is_only_shown(block) else code_of(block)
                if code:
                    yield from (Cell("code", source) for source in code)
                elif ran and block.language == "text" and not is_task:
                    yield Cell("markdown", OUR_OUTPUT.format(textwrap.dedent(fence)))
                else:
                    yield fence + _where_to_type(block, indent=fence.partition("`")[0])
                ran = bool(code)
        else:
            yield _as_prose(part)
    yield from lines[position:]


def _left_out(page: Document) -> set[int]:
    """The lines on which the parts start that notebooks leave out."""
    marked = {part.lines.start for part in page.parts if LEFT_OUT in part.notes}
    levels = {heading.level for heading in page.headings if heading.line in marked}
    sections = [each for level in levels for each in page.sections(level)]
    return marked.union(*(each.lines for each in sections if each.heading.line in marked))


def _stands_alone(block: Block, lines: list[str]) -> bool:
    """Whether a block can leave its text. One that is folded or quoted cannot."""
    return not block.folded and not lines[block.lines.start].lstrip().startswith(">")


def _is_only_shown(block: Block) -> bool:
    return bool(block.notes.keys() & {"not run", "on cluster", "excerpt"})


def _where_to_type(block: Block, indent: str) -> str:
    """A line to put under commands that have no cell."""
    if block.language != "bash" or not block.notes.keys() & {"not run", "on cluster"}:
        return ""
    where = "on the cluster" if "on cluster" in block.notes else "(File ▸ New ▸ Terminal)"
    return f"\n\n{indent}*This is not a cell: type it in a terminal {where}.*\n"


def _as_prose(part: Part) -> str:
    if LEFT_OUT in part.notes:
        return ""
    if REPLACED in part.notes:
        return part.notes[REPLACED] + "\n"  # A list's lines include the empty one after it.
    if part.callout:
        quoted = part.text.split("\n")[1:]
        body = "\n".join(line.lstrip().removeprefix(">").removeprefix(" ") for line in quoted)
        style = CALLOUT_CLASSES.get(part.callout.upper(), "warning")
        title = part.callout.capitalize()
        return f'<div class="alert alert-{style}">\n\n**{title}**\n\n{body}\n\n</div>'
    text = part.text
    for inner in part.fold.parts if part.fold else ():
        text = text.replace(inner.text, _as_prose(inner), 1)
    return text
