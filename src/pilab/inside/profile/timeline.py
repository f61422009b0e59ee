"""A timeline whose size is bounded, however many stretches are added to it."""

from collections.abc import Iterable

from pilab.inside.profile.records import CodeLine, Span

MOST_SPANS = 4000
TOUCHING_SECONDS = 1e-6


class Timeline:
    """Keeps every stretch of time until it is full.

    From then on it divides time into slots, and adds up the short stretches of one line and call
    in one slot. Totals stay exact, as do long stretches.
    """

    def __init__(self, spans: Iterable[Span] = (), most: int = MOST_SPANS) -> None:
        self.most = most
        self.slot = 0.0  # in seconds
        self._kept: dict[tuple[float, CodeLine, str], list[float]] = {}
        self._latest: tuple[CodeLine, str, list[float]] | None = None
        for span in spans:
            self.add(*span)

    def add(
        self, start: float, seconds: float, place: CodeLine, call: str = "", merged: float = 1
    ) -> None:
        key = (start - start % self.slot if seconds < self.slot else start, place, call)
        entry = self._kept.get(key)
        if entry is None and self._latest and self._latest[:2] == (place, call):
            before = self._latest[2]
            if abs(before[0] + before[1] - start) < TOUCHING_SECONDS:
                before[1] += seconds
                return
        if entry is None:
            entry = self._kept[key] = [start, 0.0, 0]
        entry[1] += seconds
        entry[2] += merged
        self._latest = place, call, entry
        if len(self._kept) > self.most:
            self._coarsen()

    def _coarsen(self) -> None:
        entries = [(entry, place, call) for (_, place, call), entry in self._kept.items()]
        # Each line and call needs one span, however wide the slots.
        self.most = max(self.most, 2 * len({entry[1:] for entry in entries}))
        length = max(e[0] + e[1] for e, _, _ in entries) - min(e[0] for e, _, _ in entries)
        self.slot = max(2 * self.slot, 2 * length / self.most)
        self._kept, self._latest = {}, None
        for (start, seconds, merged), place, call in entries:
            self.add(start, seconds, place, call, merged)

    def spans(self) -> list[Span]:
        """Return the spans in order. The sums of one slot lie end to end, so that none overlap."""
        spans: list[Span] = []
        by_start = sorted(self._kept.items(), key=lambda item: item[1][0])
        for (_, place, call), (start, seconds, merged) in by_start:
            free = spans[-1].end if spans else start
            spans.append(Span(max(start, free), seconds, place, call, int(merged)))
        return spans
