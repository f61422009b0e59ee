"""Gives each point a row, so that time runs down the picture and each arrow points downwards."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pilab.inside.verify.events import CodeSite
from pilab.verify.findings import Finding, RankLine
from pilab.verify.picture.sketch import Arrow, Band, Moment, Shapes

MOST_COLUMNS = 24


@dataclass(frozen=True)
class Picture:
    """The shapes of a run, and the findings that are to be marked on them."""

    whole: Shapes
    findings: Sequence[Finding]

    @cached_property
    def columns(self) -> list[int]:
        """The ranks that are drawn. With too many, those that a finding names come first."""
        named = [place.rank for finding in self.findings for place in finding.places]
        return sorted(list(dict.fromkeys([*named, *range(self.whole.ranks)]))[:MOST_COLUMNS])

    @cached_property
    def shapes(self) -> Shapes:
        """The shapes, without what happens on the ranks that are not drawn."""
        whole, shown = self.whole, set(self.columns)

        def visible(points: list[Moment]) -> list[Moment]:
            return [point for point in points if point.rank in shown]

        bands = [replace(each, points=visible(each.points)) for each in whole.bands]
        stills = [replace(each, points=visible(each.points)) for each in whole.standstills]
        return replace(
            whole,
            arrows=[each for each in whole.arrows if {each.start.rank, each.dest} <= shown],
            bands=[each for each in bands if each.points],
            standstills=[each for each in stills if each.points],
            deeds=visible(whole.deeds),
            ends=visible(whole.ends),
        )

    def marks(self, *points: Moment | None) -> list[int]:
        """List the numbers, from 1, of the findings that name the lines of all these points."""
        lines = {RankLine(p.rank, p.site.file, p.site.line) for p in points if p and p.site}
        numbered = enumerate(self.findings, 1)
        return [number for number, each in numbered if lines and lines.issubset(each.places)]

    def severity(self, marks: Sequence[int]) -> str:
        return self.findings[marks[0] - 1].severity if marks else ""

    @cached_property
    def rows(self) -> dict[Moment, int]:
        shapes = self.shapes
        after = {arrow.end: arrow.start for arrow in shapes.arrows if arrow.end}
        lost = {arrow.start: arrow.dest for arrow in shapes.arrows if not arrow.end}
        groups = [band.points for band in shapes.bands]
        groups += [each.points for each in shapes.standstills if not each.is_real]
        last = [point for each in shapes.standstills if each.is_real for point in each.points]
        alone = [*(arrow.start for arrow in shapes.arrows), *after, *shapes.deeds]
        together = {point: [point] for point in alone}
        together |= {point: group for group in groups for point in group}
        queues = {
            rank: deque(sorted(p for p in together if p.rank == rank)) for rank in self.columns
        }
        free = dict.fromkeys(self.columns, 0)  # the next free row of each column
        rows: dict[Moment, int] = {}

        def reluctance(head: Moment) -> tuple[bool, bool, bool, int]:
            """In a program with a mistake, there may be no order in which every point is ready."""
            is_unsent = head in after and after[head] not in rows
            others_lag = any(p not in rows and queues[p.rank][0] != p for p in together[head])
            return is_unsent, others_lag, head in lost, free[head.rank]

        while heads := [queue[0] for queue in queues.values() if queue]:
            head = min(heads, key=reluctance)
            group = [point for point in together[head] if point not in rows]
            ends = [point.rank for point in group] + [lost.get(head, head.rank)]
            crossed = [rank for rank in self.columns if min(ends) <= rank <= max(ends)]
            row = max(free[rank] for rank in crossed)
            if head in after and after[head] in rows:
                row = max(row, rows[after[head]] + 1)
            free |= dict.fromkeys(crossed, row + 1)
            for point in group:
                rows[point] = row
                queues[point.rank].remove(point)
        return rows | dict.fromkeys([*last, *shapes.ends], max(free.values()))

    @property
    def sites(self) -> list[CodeSite]:
        return [site for point in self.rows for site in (point.site, point.wait) if site]

    @property
    def remarks(self) -> list[str]:
        """Say what the picture leaves out."""
        remarks, shapes = [], self.shapes
        repeatable: list[Arrow | Band] = [*shapes.arrows, *shapes.bands]
        if any(each.count > 1 for each in repeatable):
            remarks.append("Repeats are folded: x100 means 100 times, of which the first is drawn.")
        if len(self.columns) < shapes.ranks:
            remarks.append(f"{len(self.columns)} of the {shapes.ranks} ranks are drawn.")
        if shapes.left_out:
            remarks.append(f"There was no room for {shapes.left_out:,} messages and calls.")
        return remarks
