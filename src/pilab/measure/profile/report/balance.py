"""Says whether the ranks' work was even, who waited for whom, and whether they had cores."""

from collections.abc import Sequence

from pilab.base.text import ranks_named
from pilab.inside.profile.records import ProcessRecord
from pilab.measure.profile.report.rows import MpiRow, Row
from pilab.measure.profile.report.tables import Tables

NOTABLE_SHARE = 0.1
LEAST_SECONDS = 0.1  # of waiting for a core, or of uneven work, to be worth a sentence
CLEARLY_UNEVEN = 0.35  # of the most work. On a busy machine even processor time varies.
WAIT_SEEN_AS_WORK = 0.05  # This share of a wait for a core can pass for work.


def _lacked_a_core(process: ProcessRecord) -> bool:
    least = max(NOTABLE_SHARE * process.seconds, LEAST_SECONDS)
    return (process.core_wait or 0) >= least and not process.placement.pace


def busy_machine(tables: Tables) -> list[str]:
    """Return a sentence if some process waited for a core for a notable part of its time."""
    if not (starved := list(filter(_lacked_a_core, tables.processes))):
        return []
    worst = max(starved, key=lambda process: process.core_wait or 0)
    also = " Others waited too." if starved[1:] else ""
    return [
        f"The machine was busy: {tables.who(worst)} waited for a core for "
        f"{worst.core_wait:.3f} s of {worst.seconds:.3f} s.{also} All figures include that."
    ]


def standard_figures(tables: Tables) -> str:
    """Give load balance and communication efficiency, where they would describe the program."""
    if not (tables.ran_to_the_end and tables.knows_waiting):
        return ""
    if any(map(_lacked_a_core, tables.ranks)):
        # A rank's wait for a core would pass for work, and the others' wait for it for messages.
        return "Load balance and communication efficiency cannot be measured on a busy machine."
    return (
        f"Load balance {tables.load_balance:.0%}, "
        f"communication efficiency {tables.communication_efficiency:.0%}."
    )


def _unhindered(rank: ProcessRecord) -> float:
    """Return the seconds for which the rank would have worked, had it always had a core."""
    used = sum(each.processor_seconds or 0 for each in rank.samples)
    at_work = sum(each.processor_seconds or 0 for each in rank.samples if each.activity == "work")
    blocked = max(rank.seconds - used - (rank.core_wait or 0), 0)
    return min(at_work + blocked, rank.seconds - rank.mpi_seconds)


class Balance:
    """The verdict on ranks that all ran to their end."""

    def __init__(self, tables: Tables) -> None:
        self.tables, self.ranks = tables, tables.ranks
        self.is_busy = any(map(_lacked_a_core, self.ranks))
        self.notable = NOTABLE_SHARE * tables.seconds
        if not self.is_busy:  # A wait too brief to be called busy must not pass for work either.
            unpaced = (rank for rank in self.ranks if not rank.placement.pace)
            self.notable += max((rank.core_wait or 0 for rank in unpaced), default=0)

    def describe(self) -> list[str]:
        if self.is_busy:
            return self._on_a_busy_machine()
        working = self.tables.working
        waits, blamed = self._explain_longest_wait()
        if max(working) - min(working) >= self.notable:
            return self._uneven(working, waits, blamed)
        if blamed >= self.notable:
            return [
                "Uneven by turns: each rank's total is alike, but they worked at different times.",
                *waits,
            ]
        return ["The ranks worked for about as long as each other.", *waits]

    def _on_a_busy_machine(self) -> list[str]:
        """Blame only work that would be uneven on a quiet machine too."""
        working = list(map(_unhindered, self.ranks))
        error = WAIT_SEEN_AS_WORK * max(rank.core_wait or 0 for rank in self.ranks)
        if max(working) - min(working) < max(CLEARLY_UNEVEN * max(working), error, LEAST_SECONDS):
            return ["So this run cannot show whether the work is even, or why a rank waited."]
        busiest = self.ranks[working.index(max(working))]
        uneven, *rest = self._uneven(working, *self._explain_longest_wait(only_for=busiest))
        return [f"{uneven} That leaves out imports and waits for a core.", *rest]

    def _uneven(self, working: list[float], waits: list[str], blamed: float) -> list[str]:
        most, least = max(working), min(working)
        busiest, idlest = (self.ranks[working.index(time)] for time in (most, least))
        uneven = f"Uneven: {busiest} worked for {most:.3f} s, {idlest} for {least:.3f} s."
        return [uneven, *waits, *([] if blamed else self._explain_lateness(busiest, idlest))]

    def _explain_longest_wait(
        self, only_for: ProcessRecord | None = None
    ) -> tuple[list[str], float]:
        """Return the sentences, and the seconds of that wait that other ranks' work explains."""
        tables = self.tables
        if max(tables.waiting) < self.notable:
            return [], 0
        rows: Sequence[MpiRow | Row] = tables.all_mpi_rows or [r for r in tables.rows if r.in_mpi]
        waits = ((row.most, row.slowest, row.code_line) for row in rows)
        most, waiter, line = max(waits, key=lambda wait: wait[0])
        longest = f"Longest wait: {waiter}, {most:.3f} s at {tables.at(line)}."
        if not tables.has_timeline or waiter.worker:
            return [longest], 0
        from pilab.measure.profile.report.blame import find_blame  # NumPy is slow to import

        blame = find_blame(self.ranks, waiter, line)
        if only_for and not (blame and blame.rank is only_for):
            return [longest], 0
        if blame is None:
            cause = "The others were mostly in MPI too: the messages themselves took the time."
            return [longest, cause], 0
        cause = f"Rank {waiter.rank} waited for {blame.rank}"
        if blame.code_line:
            cause += f", which was working on {tables.at(blame.code_line)} meanwhile"
        cause += tables.quoted(blame.code_line) if blame.code_line else "."
        also = [f"It waited about as long for {ranks_named(blame.others)}."] if blame.others else []
        return [longest, cause, *also], blame.seconds

    def _explain_lateness(self, busiest: ProcessRecord, idlest: ProcessRecord) -> list[str]:
        """Name the line that kept the busiest rank at work after the others had ended."""
        from pilab.measure.profile.report.blame import extra_work

        if line := extra_work(busiest, idlest):
            where = f"{self.tables.at(line)}{self.tables.quoted(line)}"
            return [f"The job waited for {busiest}, which worked longer on {where}"]
        return []
