"""Writes the findings, the picture and the source as one page, which needs no other file."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pilab.base.storage import replace_page
from pilab.base.templates import templates_in
from pilab.base.text import printable, ranks_named
from pilab.verify.findings import ranks_by_line
from pilab.verify.picture.layout import Picture
from pilab.verify.picture.sketch import Arrow, Moment, Standstill

MESSAGES_PAGE = "messages.html"
PAGE_MARK = b'<meta name="generator" content="pilab verify">'
COLUMN, BOX_WIDTH, BOX_HEIGHT, ROW, TOP = 200, 176, 40, 76, 48  # in pixels
ARC_ROOM = 44  # above and below ranks that wait for each other
WHOLE_SOURCE_LINES = 80
NEARBY_LINES = 3


@dataclass(frozen=True)
class _Box:
    x: int  # of its middle
    y: int  # of its top
    point: Moment
    note: str
    style: str
    marks: Sequence[int]
    count: int = 1


@dataclass(frozen=True)
class _Curve:
    path: str
    style: str
    words: str = ""
    x: float = 0  # of the words
    y: float = 0


class _Drawing:
    """Turns the rows and columns of a picture into pixels."""

    def __init__(self, picture: Picture) -> None:
        self.picture, self.shapes = picture, picture.shapes
        self._roomy = {picture.rows[each.points[0]] for each in self.shapes.standstills}
        self.width = COLUMN * len(picture.columns)
        self.height = max(map(self.y, picture.rows), default=TOP) + BOX_HEIGHT + 2 * ARC_ROOM

    def x(self, rank: int) -> int:
        return COLUMN * self.picture.columns.index(rank) + COLUMN // 2

    def y(self, point: Moment) -> int:
        row = self.picture.rows[point]
        gaps = sum(each <= row for each in self._roomy) + sum(each < row for each in self._roomy)
        return TOP + ROW * row + ARC_ROOM * gaps

    def bottom(self, rank: int) -> int:
        """Return where a rank's line stops: at its end, where it is stuck, or else at the foot."""
        stuck = [point for each in self.shapes.standstills if each.is_real for point in each.points]
        last = (self.y(point) for point in [*stuck, *self.shapes.ends] if point.rank == rank)
        return next(last, self.height)

    def _box(self, point: Moment, style: str, note: str = "", count: int = 1) -> _Box:
        marks = self.picture.marks(point)
        style = f"{style} {self.picture.severity(marks)}"
        return _Box(
            self.x(point.rank), self.y(point), point, note or point.note, style, marks, count
        )

    def boxes(self) -> Iterator[_Box]:
        for arrow in self.shapes.arrows:
            yield self._box(arrow.start, "call", arrow.label, arrow.count)
            if (end := arrow.end) and end.site:
                note = f"for {end.site.call} at line {end.site.line}" if end.wait else ""
                yield self._box(end, "call", note)
        for band in self.shapes.bands:
            yield from (self._box(point, "part", count=band.count) for point in band.points)
        for still in self.shapes.standstills:
            yield from (self._box(p, "stuck" if still.is_real else "lucky") for p in still.points)
        yield from (self._box(point, "call") for point in self.shapes.deeds)
        yield from (self._box(point, "end") for point in self.shapes.ends)

    def bands(self) -> Iterator[tuple[int, int, int, list[int]]]:
        """Yield the left, right and top of each band, and the middles of the ranks it lacks."""
        for band in self.shapes.bands:
            absent = [self.x(rank) for rank in band.absent if rank in self.picture.columns]
            middles = [self.x(point.rank) for point in band.points] + absent
            yield min(middles), max(middles), self.y(band.points[0]), absent

    def curves(self) -> Iterator[_Curve]:
        yield from map(self._arrow, self.shapes.arrows)
        for still in self.shapes.standstills:
            yield from self._waits(still)

    def _arrow(self, arrow: Arrow) -> _Curve:
        left, right, top = self.x(arrow.start.rank), self.x(arrow.dest), self.y(arrow.start)
        lean = math.copysign(30, right - left)
        start = f"M{left + lean},{top + BOX_HEIGHT}"
        if arrow.end is None:
            x, y = right - lean, top + BOX_HEIGHT + (14 if left == right else -20)
            start = start if left == right else f"M{left},{y}"
            return _Curve(f"{start} L{x},{y}", "lost", "not received", x, y + 22)
        style = self.picture.severity(self.picture.marks(arrow.start, arrow.end)) or "message"
        head = right + lean if left == right else right - lean
        return _Curve(f"{start} L{head},{self.y(arrow.end) - 2}", style)

    def _waits(self, still: Standstill) -> Iterator[_Curve]:
        """Draw waits to the right above the boxes, and to the left below, so a cycle is a ring."""
        words = "waits for" if still.is_real else "would wait for"
        for point in still.points:
            for rank in [r for r in still.needs[point.rank] if r in self.picture.columns][:3]:
                start, end = self.x(point.rank), self.x(rank)
                way = 1 if end >= start else -1
                y = self.y(point) + (0 if way > 0 else BOX_HEIGHT)
                peak = y - way * (46 if abs(end - start) <= COLUMN else 66)
                start, end = start + 24 * way, end - 24 * way
                path = f"M{start},{y} C{start},{peak} {end},{peak} {end},{y - 3 * way}"
                middle = y + 0.75 * (peak - y)
                yield _Curve(path, "waits", words, (start + end) / 2, middle + 4 - 11 * way)


def _excerpt(lines: Sequence[str], used: set[int]) -> list[tuple[int, str]]:
    """Number a file's lines. Of a long file, keep only those near the ones that are used."""
    near = {line + offset for line in used for offset in range(-NEARBY_LINES, NEARBY_LINES + 1)}
    is_short = len(lines) <= WHOLE_SOURCE_LINES
    return [(n, printable(text)) for n, text in enumerate(lines, 1) if is_short or n in near]


def write_page(
    picture: Picture, title: str, notes: Sequence[str], sources: Mapping[str, list[str]], path: Path
) -> Path | None:
    """Write the page. If a file of another kind was there, return the copy that is kept of it.

    `sources` has the lines of every file that the picture or a finding names.
    """
    marked = {
        (place.file, place.line): finding.severity
        for finding in reversed(picture.findings)
        for place in finding.places
    }
    used = {(site.file, site.line) for site in picture.sites} | {*marked}
    excerpts = {
        file: _excerpt(lines, {line for name, line in used if name == file})
        for file, lines in sources.items()
    }
    page = templates_in(Path(__file__).parent).get_template("page.html")
    text = page.render(
        title=printable(title),
        notes=notes,
        picture=picture,
        drawing=_Drawing(picture),
        box={"width": BOX_WIDTH, "height": BOX_HEIGHT},
        excerpts=excerpts,
        files={file: (number, printable(Path(file).name)) for number, file in enumerate(sources)},
        marked=marked,
        used=used,
        ranks_by_line=ranks_by_line,
        ranks_named=ranks_named,
    )
    return replace_page(path, text.encode(errors="replace"), PAGE_MARK)
