"""What a search can find: the open text under each heading, known messages, and terms.

It must never lead to an answer, so programs, output and whatever is folded are left out.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from markdown_it.token import Token

from pilab.course.document import Document

SYMPTOM_COLUMN = "You see"
TERM_COLUMN = "Term"


@dataclass
class Findable:
    """A section of a page, or a row of a table whose first column is "You see" or "Term"."""

    anchor: str
    heading: str
    text: str = ""
    fix: str = ""
    messages: list[str] = field(default_factory=list)  # These are what a symptom quotes as code.
    terms: list[str] = field(default_factory=list)  # These are what a definition has in bold.


def findables_in(page: Document, tokens: Sequence[Token]) -> list[Findable]:
    """Each row that can be found is given an id, so that a result leads to the row itself."""
    tokens = list(_spoiling_nothing(page, tokens))
    rows = list(_findable_rows(tokens))
    return [*_sections(page, tokens), *rows]


def _sections(page: Document, tokens: Sequence[Token]) -> list[Findable]:
    by_line = {heading.line: heading for heading in page.headings}
    sections: list[Findable] = []
    in_heading = in_findable_row = False
    for token in tokens:
        if token.type == "heading_open" and token.map:
            heading = by_line[token.map[0]]
            sections.append(Findable(heading.slug if heading.level > 1 else "", heading.title))
        elif token.type in ("tr_open", "tr_close"):
            in_findable_row = "id" in token.attrs
        elif sections and token.content and not in_heading and not in_findable_row:
            sections[-1].text += f"{_plain(token)} "
        in_heading = token.type == "heading_open"
    return sections


def _findable_rows(tokens: Sequence[Token]) -> Iterator[Findable]:
    first_column, remedies = "", 0
    for row in _rows(tokens):
        first, *others = (token for token in row if token.type == "inline")
        if row[1].type == "th_open":
            first_column = first.content if others else ""
            continue
        if first_column == SYMPTOM_COLUMN:
            remedies += 1
            *causes, fix = map(_plain, others)
            quoted = [part.content for part in first.children or [] if part.type == "code_inline"]
            found = Findable(f"remedy-{remedies}", _plain(first), " ".join(causes), fix, quoted)
        elif first_column == TERM_COLUMN:
            anchor = "term-" + re.sub(r"\W+", "-", _plain(first).lower())
            terms = [*_in_bold(first), *_in_bold(others[0])]
            found = Findable(anchor, _plain(first), _plain(others[0]), terms=terms)
        else:
            continue
        row[0].attrSet("id", found.anchor)
        yield found


def _rows(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    row: list[Token] = []
    for token in tokens:
        if token.type == "tr_open":
            row = []
        row.append(token)
        if token.type == "tr_close":
            yield row


def _spoiling_nothing(page: Document, tokens: Sequence[Token]) -> Iterator[Token]:
    commands = {
        block.lines.start
        for block in page.blocks()
        if block.language == "bash" and not block.save_as and "excerpt" not in block.notes
    }
    line = 0
    for token in tokens:
        line = token.map[0] if token.map else line
        is_program_or_output = token.type == "fence" and line not in commands
        if token.type != "html_block" and not is_program_or_output and not page.is_folded(line):
            yield token


def _in_bold(token: Token) -> list[str]:
    parts = pairwise(token.children or [])
    return [part.content for before, part in parts if before.type == "strong_open"]


def _plain(token: Token) -> str:
    parts = [part for part in token.children or [token] if part.type != "html_inline"]
    text = "".join(" " if part.type.endswith("break") else part.content for part in parts)
    return " ".join(text.split())
