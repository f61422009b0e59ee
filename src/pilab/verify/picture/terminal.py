"""Draws a short run in plain text, a line for each message or collective call."""

from collections.abc import Iterator, Sequence

from pilab.verify.picture.layout import Picture
from pilab.verify.picture.sketch import Arrow, Band, Moment, Standstill

MOST_LINES = 24
MOST_RANKS = 6
WIDTH = 5  # of a column


def text_picture(picture: Picture) -> list[str]:
    """Return the lines of the drawing. There are none if it would be empty or too large."""
    shapes, rows = picture.shapes, picture.rows
    if shapes.ranks > MOST_RANKS:
        return []
    lines = [(rows[each.start], each.start, _arrow(picture, each)) for each in shapes.arrows]
    lines += [(rows[b.points[0]], b.points[0], _band(picture, b)) for b in shapes.bands]
    for point in shapes.deeds:
        words = _call(point) + _ending(1, picture.marks(point))
        lines.append((rows[point], point, _line(picture, [point.rank], " ", "!", words)))
    for still in shapes.standstills:
        lines += [(rows[point], point, line) for point, line in _waits(picture, still)]
    if not 0 < len(lines) <= MOST_LINES:
        return []
    heading = "rank " + "".join(f"{rank:<{WIDTH}}" for rank in picture.columns)
    return [heading.rstrip(), *(line for *_, line in sorted(lines))]


def _line(picture: Picture, ranks: Sequence[int], fill: str, signs: str, words: str) -> str:
    """Draw the columns, with a sign at each of these ranks and `fill` between them."""
    cells = [" " if n % WIDTH else "|" for n in range(WIDTH * (len(picture.columns) - 1) + 1)]
    for position in range(min(ranks) * WIDTH, max(ranks) * WIDTH):
        cells[position] = fill
    for rank, sign in zip(ranks, signs, strict=True):
        cells[rank * WIDTH] = sign
    return f"     {''.join(cells)}  {words}"


def _call(point: Moment) -> str:
    assert point.site
    return f"line {point.site.line} {point.site.call or point.note}"


def _ending(count: int, marks: Sequence[int]) -> str:
    times = f" x{count:,}" if count > 1 else ""
    return times + "".join(f" [{number}]" for number in marks)


def _arrow(picture: Picture, arrow: Arrow) -> str:
    head = "X" if arrow.end is None else ">" if arrow.dest >= arrow.start.rank else "<"
    landing = f" to {_call(arrow.end)}" if arrow.end else ", not received"
    words = f"{_call(arrow.start)}{landing}: {arrow.label}"
    marks = sorted({*picture.marks(arrow.start), *picture.marks(arrow.end)})
    ends = [arrow.start.rank, arrow.dest]
    return _line(picture, ends, "-", f"o{head}", words + _ending(arrow.count, marks))


def _band(picture: Picture, band: Band) -> str:
    calls = dict.fromkeys(f"{_call(p)}: {p.note}".removesuffix(": ") for p in band.points)
    marks = sorted({number for point in band.points for number in picture.marks(point)})
    ranks = [point.rank for point in band.points]
    signs = "".join(["#" for _ in ranks] + ["X" for _ in band.absent])
    words = " / ".join(list(calls)[:2]) + _ending(band.count, marks)
    return _line(picture, [*ranks, *band.absent], "=", signs, words)


def _waits(picture: Picture, still: Standstill) -> Iterator[tuple[Moment, str]]:
    ended = {point.rank for point in picture.shapes.ends} if still.is_real else set()
    for point in still.points:
        needs = still.needs[point.rank]
        words = f"{_call(point)} {point.note}"
        if ended.issuperset(needs):
            words += ", which had ended"
        words += _ending(1, picture.marks(point))
        signs = "".join([">" if rank > point.rank else "<" for rank in needs] + ["!"])
        yield point, _line(picture, [*needs, point.rank], ".", signs, words)
