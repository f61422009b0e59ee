"""Says in sentences what a profile shows, and how far it can be trusted."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.pythons import Python
from pilab.base.reading import read_source
from pilab.base.text import counted, printable, ranks_named
from pilab.measure.cores import real_cores
from pilab.measure.profile.model import files_named
from pilab.measure.profile.report.balance import NOTABLE_SHARE, Balance, busy_machine
from pilab.measure.profile.report.costs import COMPILING, IMPORTS, NOT_SEEN
from pilab.measure.profile.report.stuck import StoppedJob
from pilab.measure.profile.report.tables import Tables

FEW_SECONDS = 0.5  # of work, in which a line's share may be wrong by several points
OVER_THE_WHOLE = (
    "A share is over 100% because threads ran that line at once. "
    "Each counts its own time, even while it waits for its turn."
)


def _as_shown(lines: list[str]) -> list[str]:
    return [printable(line.rstrip()) for line in lines]


def _first_few(names: Sequence[str]) -> str:
    listed = ", ".join(names[:3])
    return f"{listed} and {len(names) - 3} more" if len(names) > 3 else listed


class Summary(Tables):
    """A profile, with the figures and the sentences of its report."""

    def busy(self) -> list[str]:
        """Say so if a process had to wait for a core."""
        return busy_machine(self)

    def verdict(self) -> list[str]:
        """Whether the work was even, where ranks waited, and for whom."""
        if self.end.stopped_by in ("timeout", "interrupt"):
            return StoppedJob(self).describe()
        return self._verdict

    @cached_property
    def _verdict(self) -> list[str]:
        if len(self.ranks) > 1 and self.ran_to_the_end and self.knows_waiting:
            return Balance(self).describe()
        return []

    def remarks(self) -> list[str]:
        """What the figures were measured under, and how to see more."""
        found = self._about_the_method()
        if self.job.python:
            found.append(f"It ran under {Python(self.job.python, self.job.python_version)}.")
        found += filter(None, [self.end.threads])
        if starts := [rank.mpi_started.seconds for rank in self.ranks if rank.mpi_started]:
            found.append(f"Starting MPI took {max(starts):.3f} s, which is left out.")
        if any(rank.placement.pace for rank in self.ranks):
            found.append("These nodes are paced: each is a part of one core, and not a Pi.")
        return found

    def _about_the_method(self) -> list[str]:
        if self.job.traced:
            overlap = any(sum(row.seconds) > 1.05 * self.total_seconds for row in self.hot_rows)
            return [
                *([OVER_THE_WHOLE] if overlap else []),
                *(
                    f"{part} took {seconds:.3f} s, which the lines include."
                    for part in (IMPORTS, COMPILING)
                    if (seconds := self.costs.apart.get(part, 0)) >= 0.01 * self.total_seconds
                ),
                "Tracing slows Python code, a library's too. --sample gives a plain run's shares.",
            ]
        found = []
        working = sum(each.seconds - each.idle for each in self.processes)
        if (waited := self.costs.for_workers) > 0.01 * working:
            found.append(f"Waiting for workers took {waited:.3f} s, which the shares leave out.")
        if (beside := self.costs.total + waited - working) > 0.01 * working:
            found.append(f"Other threads worked for {beside:.3f} s meanwhile, which is added.")
        for row in self.hot_rows[:1]:
            inner = self.costs.in_libraries(row.code_line)
            if sum(seconds for _, seconds in inner) > self.total_seconds / 2:
                (file, _), _ = inner[0]
                package = self.name_of(file).partition("/")[0].removesuffix(".py")
                if "-packages/" in file:
                    found.append(f"To see the lines of {package}, add --include {package}.")
        return found

    def warnings(self) -> list[str]:
        """Reasons to distrust the figures."""
        found = []
        if (cores := real_cores(rank.placement for rank in self.ranks)) < len(self.ranks):
            found.append(
                f"{len(self.ranks)} ranks shared {counted(cores, 'real core')}, "
                "so times include waiting for a core."
            )
        without_core = sum(each.core_wait or 0 for each in self.processes)
        if self.has_own_times and self.total_seconds - without_core < FEW_SECONDS:
            found.append("The run was too short to sample well. Give it more work, or use --trace.")
        elif not self.rows and not self.end.failure:
            found.append(self._why_no_lines())
        if self.costs.apart.get(NOT_SEEN, 0) > max(NOTABLE_SHARE * self.seconds, FEW_SECONDS):
            found.append(f"No sample shows what was done for {self.costs.apart[NOT_SEEN]:.3f} s.")
        return [*found, *self._about_sources(), *self._gaps()]

    def _about_sources(self) -> list[str]:
        own = self.in_file_order(set(filter(self.job.owns, files_named(self.processes, self.job))))
        kept, edited, found = self.sources.lines, self.sources.edited, []
        if mixed := [file for file in own if file in edited]:
            found.append(
                f"The processes ran different versions of {self._file_names(mixed)}, so its source "
                "is not shown and its lines are mixed. Run it again, with no edit meanwhile."
            )
        if unknown := [file for file in own if file not in kept and file not in edited]:
            found.append(
                f"This profile does not hold the source of {self._file_names(unknown)} as it was "
                "when it ran, so only line numbers are shown."
            )
        if changed := [file for file in own if file in kept and self._differs_now(file)]:
            found.append(
                f"{self._file_names(changed)} changed since the run began. "
                "The lines shown are those that ran."
            )
        return found

    def _file_names(self, files: list[str]) -> str:
        return _first_few([self.name_of(file) for file in files])

    def _differs_now(self, file: str) -> bool:
        """A file that is not here, as on another machine, cannot be mistaken for the stored one."""
        with suppress(OSError, PilabError):
            if Path(file).is_file():
                now = read_source(Path(file)).removesuffix("\n").split("\n")
                return _as_shown(now) != _as_shown(self.sources.lines[file])
        return False

    def _why_no_lines(self) -> str:
        script = self.sources.lines.get(str(self.job.path), [])
        if self.job.traced and any("profile" in line and "@" in line for line in script):
            return "No function marked @profile ran. With --sample, every line is measured."
        return "No line of your own was timed. --include PACKAGE adds an installed package's."

    def _gaps(self) -> list[str]:
        found = list(dict.fromkeys(note for each in self.processes for note in each.notes))
        if missing := sorted(set(range(self.job.ranks)) - {rank.rank for rank in self.ranks}):
            found.append(f"There is no record of {ranks_named(missing)}.")
        if self.lost_workers:
            lost = f"{counted(len(self.lost_workers), 'worker')} ({_first_few(self.lost_workers)})"
            found.append(f"There is no record of {lost}, killed or replaced just after starting.")
        if cut := [rank.rank for rank in self.ranks if rank.ending == "running"]:
            whose = f" of {ranks_named(cut)}" if self.job.ranks > 1 else ""
            found.append(f"The figures{whose} lack the last part of the run.")
        if killed := sum(worker.ending == "running" for worker in self.workers):
            found.append(
                f"The figures of {counted(killed, 'worker')} lack the last part of the run."
            )
        if self.job.memory and not all(process.memory for process in self.processes):
            found.append("A process that is killed cannot report its memory.")
        if any(name.startswith("Spawn") for row in self.all_mpi_rows for name in row.names):
            found.append(
                "Processes that MPI's Spawn started are not measured. To see MPIPoolExecutor's, "
                "run: pilab profile -n RANKS -m mpi4py.futures SCRIPT"
            )
        return found
