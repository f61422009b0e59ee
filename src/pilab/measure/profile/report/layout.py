"""The report's tables as text, cell by cell. The terminal and the page both show these."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pilab.base.text import counted
from pilab.base.units import MEGABYTE
from pilab.inside.profile.records import CodeLine, ProcessRecord
from pilab.measure.profile.report.balance import standard_figures
from pilab.measure.profile.report.costs import OUTSIDE
from pilab.measure.profile.report.rows import MpiRow, Row
from pilab.measure.profile.report.tables import Tables

MOST_WORKERS = 16
WORTH_A_LOOK_INSIDE = 0.05  # of the run, that a line spent in libraries
SPREAD = ("Least", "Mean", "Most")


@dataclass(frozen=True)
class ReportRow:
    cells: Sequence[str]
    code_line: CodeLine | None = None  # the line that it is about
    in_mpi: bool = False
    share: float = 0  # of the whole, where the table has one
    below: str = ""  # a remark on it


@dataclass(frozen=True)
class ReportTable:
    name: str  # its id in the page
    title: str
    headings: Sequence[str]
    figures: int  # how many of the first columns hold figures. The others hold words
    rows: Sequence[ReportRow]
    below: str = ""


class ReportLayout:
    """Leaves out the columns for ranks where there is only one process."""

    def __init__(self, tables: Tables, whole: bool = False) -> None:
        """With `whole`, no row of MPI calls or of workers is left out."""
        self.tables, self.whole = tables, whole
        self.is_alone = len(tables.processes) == 1
        self.one_host = len({each.host for each in tables.processes}) == 1

    def all(self) -> list[ReportTable]:
        made = (self.lines, self.functions, self.mpi, self.ranks, self.workers, self.memory)
        return [table for make in (*made, self.peaks) if (table := make()).rows]

    def _who(self, process: ProcessRecord) -> str:
        return process.label if self.one_host else f"{process.label} {process.host}"

    def _seconds(self, row: Row | MpiRow) -> list[str]:
        values = [row.most] if self.is_alone else [row.least, row.mean, row.most]
        return [f"{value:.3f}" for value in values]

    def _share(self, seconds: float) -> str:
        return f"{seconds / self.tables.total_seconds:.1%}"

    def lines(self) -> ReportTable:
        tables = self.tables
        with_hits = tables.job.traced
        with_processor = self.is_alone and tables.has_own_times
        figures = ["Share", *(["Seconds"] if self.is_alone else SPREAD)]
        figures += ["Hits"] if with_hits else ["CPU"] if with_processor else []
        words = ["Line", "Source"] if self.is_alone else ["Slowest", "Line", "Source"]
        rows = []
        for row in tables.hot_rows:
            line, seconds = row.code_line, sum(row.seconds)
            cells = [self._share(seconds), *self._seconds(row)]
            if with_hits:
                cells.append(f"{row.hits:,}" if row.hits else "")
            elif with_processor:
                is_known = line not in tables.costs.in_threads
                cells.append(f"{tables.costs.processor[line]:.3f}" if is_known else "")
            cells += [] if self.is_alone else [self._who(row.slowest)]
            cells += [tables.brief(line), row.source]
            share = seconds / tables.total_seconds
            rows.append(ReportRow(cells, line, row.in_mpi, share, self._libraries(line)))
        for label, seconds in tables.other_time.items():
            cells = [self._share(seconds), f"{seconds:.3f}" if self.is_alone else ""]
            cells += [""] * (len(figures) + len(words) - 3)
            below = self._libraries(label) if label == OUTSIDE else ""
            rows.append(ReportRow([*cells, f"({label})"], below=below))
        title = "Lines, with the libraries that they call"
        title = title if tables.has_own_times else "Lines, with all that they call"
        return ReportTable("hot", title, [*figures, *words], len(figures), rows)

    def _libraries(self, payer: CodeLine | str) -> str:
        """Name the library's function that took most of the time, and the costliest under it."""
        tables, least = self.tables, WORTH_A_LOOK_INSIDE * self.tables.total_seconds
        calls = tables.costs.in_libraries(payer)
        if tables.job.traced or not calls or sum(seconds for _, seconds in calls) < least:
            return ""
        (file, name), most = calls[0]
        where = f"{self._share(most)} of the run in {name} ({tables.name_of(file)})"
        inner, seconds = tables.costs.under(payer, (file, name))[0]
        if inner == (file, name) or seconds < least:
            return where
        return f"{where}, including {self._share(seconds)} in {inner[1]} itself"

    def functions(self) -> ReportTable:
        rows = [
            ReportRow(
                [
                    *map(self._share, (row.seconds, row.own_seconds)),
                    f"{row.name} ({self.tables.name_of(row.file)})",
                ]
            )
            for row in self.tables.function_rows
        ]
        return ReportTable("functions", "Functions", ["With calls", "Itself", "Function"], 2, rows)

    def mpi(self) -> ReportTable:
        tables = self.tables
        shown = tables.all_mpi_rows if self.whole else tables.mpi_rows
        figures = ["Calls", "Bytes", *(["Seconds"] if self.is_alone else SPREAD)]
        rows = [
            ReportRow(
                [
                    *(f"{row.calls:,}", f"{row.size:,}", *self._seconds(row)),
                    *(row.label, tables.brief(row.code_line), row.source),
                ],
                row.code_line,
            )
            for row in shown
        ]
        more = len(tables.all_mpi_rows) - len(shown)
        below = f"The page has {counted(more, 'more line')}." if more else ""
        title = "MPI calls, with the seconds inside them"
        headings = [*figures, "Call", "Line", "Source"]
        return ReportTable("mpi", title, headings, len(figures), rows, below)

    def _by_process(
        self,
        headings: list[str],
        processes: list[ProcessRecord],
        figures: Callable[[ProcessRecord], list[float]],
    ) -> tuple[list[str], int, list[ReportRow]]:
        rows = [[each.label, *(f"{x:.3f}" for x in figures(each))] for each in processes]
        if all(each.processor_seconds is not None for each in processes):
            headings = [*headings, "CPU"]
            for cells, each in zip(rows, processes, strict=True):
                cells.append(f"{each.processor_seconds:.3f}")
        hosts = (each.host for each in processes)
        with_hosts = [ReportRow([*cells, host]) for cells, host in zip(rows, hosts, strict=True)]
        return [*headings, "Host"], len(headings), with_hosts

    def ranks(self) -> ReportTable:
        ranks = self.tables.ranks if len(self.tables.ranks) > 1 else []
        parts = self._by_process(
            ["Rank", "Total", "Working", "In MPI"],
            ranks,
            lambda rank: [rank.seconds, rank.seconds - rank.mpi_seconds, rank.mpi_seconds],
        )
        return ReportTable("ranks", "Ranks, in seconds", *parts, standard_figures(self.tables))

    def _top_workers(self, by: Callable[[ProcessRecord], float]) -> list[ProcessRecord]:
        """Return the workers that come highest by that measure, in their own order."""
        workers = self.tables.workers
        kept = {worker.label for worker in sorted(workers, key=by)[-MOST_WORKERS:]}
        return [worker for worker in workers if self.whole or worker.label in kept]

    def workers(self) -> ReportTable:
        shown = self._top_workers(lambda worker: worker.seconds - worker.idle)
        parts = self._by_process(
            ["Worker", "Total", "Working", "Idle"],
            shown,
            lambda worker: [worker.seconds, max(worker.seconds - worker.idle, 0), worker.idle],
        )
        count = len(self.tables.workers)
        below = f"These worked longest. The page has all {count:,}." if count > len(shown) else ""
        return ReportTable("workers", "Workers, in seconds", *parts, below)

    def memory(self) -> ReportTable:
        tables, rows = self.tables, []
        headings = ["MB"] if self.is_alone else ["Total", *SPREAD, "Largest"]
        for row in tables.memory_rows:
            line = row.code_line
            sizes = (
                [row.most] if self.is_alone else [sum(row.values), row.least, row.mean, row.most]
            )
            cells = [f"{size:.1f}" for size in sizes]
            cells += [] if self.is_alone else [self._who(row.largest)]
            if tables.job.owns(line.file):
                rows.append(ReportRow([*cells, tables.brief(line), row.source], line))
            else:
                inside = f"in {line.function} ({tables.name_of(line.file)})" if line.file else ""
                rows.append(ReportRow([*cells, "", f"({OUTSIDE})"], below=inside))
        if (rest := tables.other_megabytes) >= 0.05:
            rows.append(ReportRow([f"{rest:.1f}", *[""] * len(headings), "(All other lines)"]))
        title = "Memory held at the peak"
        title += "" if self.is_alone else " of each process, in MB"
        figures = 1 if self.is_alone else 4
        return ReportTable("memory", title, [*headings, "Line", "Source"], figures, rows)

    def peaks(self) -> ReportTable:
        workers = self._top_workers(lambda each: each.memory.allocated if each.memory else 0)
        peaks = [(each, each.memory) for each in [*self.tables.ranks, *workers] if each.memory]
        is_shared = any(peak.borrowed for _, peak in peaks)
        headings = ["Peak MB", "Resident MB", *(["Shared MB"] if is_shared else [])]
        rows = []
        for process, peak in peaks:
            sizes = (peak.allocated, peak.resident, peak.borrowed)[: len(headings)]
            cells = [f"{size / MEGABYTE:.1f}" for size in sizes]
            rows.append(ReportRow(cells if self.is_alone else [process.label, *cells]))
        headings = headings if self.is_alone else ["Process", *headings]
        below = (
            "Shared memory counts once, in the Peak of the process that made it. "
            "It is in the Resident of each that used it."
        )
        return ReportTable("peaks", "", headings, len(headings), rows, below if is_shared else "")
