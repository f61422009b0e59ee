"""Parses Markdown into typed parts. Nothing else in pilab looks for them in the text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_COMMENT = re.compile(r"<!--\s*(.*?)\s*-->", re.DOTALL)
_LABEL = re.compile(r"\*\*([^*]+):\*\*")
_FOLD = re.compile(
    r"<details[^>]*>\s*(?:<summary>(?P<summary>.*?)</summary>)?(?P<body>.*?)"
    r"(?:</details>(?!.*</details>)|\Z)",
    re.DOTALL,
)
_SAVE_AS = re.compile(r"^# Save as (\S+)[ \t]*$", re.MULTILINE)
_CAPTIONS = {"bash": "Terminal", "ipython": "Notebook", "python": "Python", "c": "C"}

# The comment <!-- fails; not run: why --> gives the notes {"fails": "", "not run": "why"}.
Notes = dict[str, str]


@dataclass(frozen=True)
class Heading:
    title: str
    slug: str  # GitHub gives the heading this name, and links use it.
    level: int
    line: int  # Lines are counted from 0, here and below.


@dataclass(frozen=True)
class Block:
    """A fenced block, with the notes in the comment just above it."""

    language: str
    content: str
    lines: range  # These include the fences.
    notes: Notes
    folded: bool
    is_output: bool  # It is a `text` block, and the block before it holds commands.

    @property
    def save_as(self) -> str | None:
        """The file that the learner saves this block as, named in its first two lines."""
        found = _SAVE_AS.search("\n".join(self.content.splitlines()[:2]))
        return found[1] if found else None

    @property
    def caption(self) -> str:
        """The file that the block is from or for, or else where it is typed."""
        if "on cluster" in self.notes:
            return "Terminal, on the cluster"
        return self.notes.get("excerpt") or self.save_as or _CAPTIONS.get(self.language, "")

    @property
    def is_command(self) -> bool:
        return self.language in ("bash", "ipython") and not self.save_as


@dataclass(frozen=True)
class Fold:
    """A <details> element, which the reader must open to see its body."""

    summary: str
    body: str
    parts: tuple["Part", ...]


@dataclass(frozen=True)
class Part:
    """A heading, a paragraph, a list, a block, or a fold with all that it holds.

    Its `kind` is "fold", "comment", "figure", "html", or the parser's name for it, such as
    "heading", "paragraph", "fence", "bullet_list", "table" or "alert".
    """

    kind: str
    lines: range
    text: str  # This is its Markdown, as written.
    notes: Notes
    callout: str = ""  # An alert that opens with [!TIP] has "TIP" here.
    fold: Fold | None = None

    @property
    def label(self) -> str:
        """The word in bold with which a paragraph opens: "Time" for `**Time:** 5 minutes`."""
        found = _LABEL.match(self.text.lstrip()) if self.kind == "paragraph" else None
        return found[1].capitalize() if found else ""


@dataclass(frozen=True)
class Structure:
    parts: tuple[Part, ...]  # Only those at the top level are here.
    headings: tuple[Heading, ...]  # These, and the blocks, may be inside a list or a fold.
    blocks: tuple[Block, ...]
    folded_lines: frozenset[int]


def new_parser(**maths_options: Any) -> "MarkdownIt":
    """A parser of the Markdown that lessons are written in: GitHub's, with its maths."""
    # These take long to import, and `pilab list` and `pilab check` parse nothing.
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    options = {"alerts": True, "tasklists": True, "tasklists_editable": True}
    return (
        MarkdownIt("commonmark", options)
        .enable(["table", "strikethrough"])
        .use(
            dollarmath_plugin,
            allow_labels=False,
            allow_space=False,
            allow_digits=False,
            double_inline=True,
            **maths_options,
        )
    )


@cache
def _parser() -> "MarkdownIt":
    """It leaves the text inside each paragraph unparsed, which saves most of the time."""
    return new_parser().disable("inline")


@cache
def _title_parser() -> "MarkdownIt":
    return new_parser()


@lru_cache(maxsize=1024)
def structure_of(text: str) -> Structure:
    tokens = _parser().parse(text)
    lines = text.split("\n")
    folded = frozenset(_folded_lines(tokens))
    return Structure(
        tuple(_with_folds(list(_unfolded_parts(tokens, lines)), lines)),
        tuple(_headings(tokens)),
        tuple(_blocks(tokens, folded)),
        folded,
    )


def _folds_opened(html: str) -> int:
    """How many more folds this HTML opens than it closes."""
    return html.count("<details") - html.count("</details>")


def _folded_lines(tokens: Sequence["Token"]) -> Iterator[int]:
    depth = 0
    for token in tokens:
        if token.type == "html_block":
            depth += _folds_opened(token.content)
        elif depth > 0 and token.map:
            yield from range(*token.map)


def _with_notes(tokens: Sequence["Token"]) -> Iterator[tuple["Token", range, Notes]]:
    """Each token that stands for some lines, with the notes of a comment just before it."""
    notes: Notes = {}
    for token in tokens:
        if token.map:
            yield token, range(*token.map), notes
        comments = _COMMENT.findall(token.content) if token.type == "html_block" else []
        entries = (entry.partition(":") for each in comments for entry in each.split(";"))
        notes = {name.strip(): value.strip() for name, _, value in entries}


def _blocks(tokens: Sequence["Token"], folded: frozenset[int]) -> Iterator[Block]:
    follows_command = False
    for token, lines, notes in _with_notes(tokens):
        if token.type == "fence":
            language = token.info.strip().lower()
            is_output = language == "text" and follows_command
            block = Block(language, token.content, lines, notes, lines.start in folded, is_output)
            follows_command = block.is_command
            yield block


def _headings(tokens: Sequence["Token"]) -> Iterator[Heading]:
    seen: Counter[str] = Counter()
    for opening, inline in zip(tokens, tokens[1:], strict=False):
        if opening.type == "heading_open" and opening.map:
            pieces = _title_parser().parseInline(inline.content)[0].children or []
            title = "".join(piece.content for piece in pieces if piece.type != "html_inline")
            slug = re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-")
            numbered = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
            yield Heading(title, numbered, int(opening.tag[1]), opening.map[0])


def _unfolded_parts(tokens: Sequence["Token"], page: list[str]) -> Iterator[Part]:
    """To the parser, the start of a fold, its contents and its end are separate parts."""
    for token, lines, notes in _with_notes(tokens):
        if token.level == 0:
            text = "\n".join(page[lines.start : lines.stop])
            kind = _kind_of(token.type.removesuffix("_open"), text.lstrip())
            yield Part(kind, lines, text, notes, token.info if kind == "alert" else "")


def _kind_of(name: str, text: str) -> str:
    if name == "html_block":
        return "comment" if text.startswith("<!--") else "html"
    return "figure" if name == "paragraph" and text.startswith("![") else name


def _with_folds(parts: list[Part], page: list[str]) -> Iterator[Part]:
    """Gather each fold into one part. A fold that is never closed runs to the end of the page."""
    rest = iter(parts)
    for first in rest:
        if first.kind != "html" or not first.text.lstrip().startswith("<details"):
            yield first
            continue
        inner: list[Part] = []
        last, depth = first, _folds_opened(first.text)
        while depth > 0 and (following := next(rest, None)):
            last = following
            if last.kind == "html":
                depth += _folds_opened(last.text)
            if depth > 0:
                inner.append(last)
        lines = range(first.lines.start, last.lines.stop)
        text = "\n".join(page[lines.start : lines.stop])
        found = _FOLD.search(text)
        summary, body = (found["summary"] or "", found["body"]) if found else ("", "")
        fold = Fold(summary.strip(), body.strip(), tuple(_with_folds(inner, page)))
        yield replace(first, kind="fold", lines=lines, text=text, fold=fold)
