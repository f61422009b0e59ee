"""Where the sampled time went: to which line of the user's, to which function, or elsewhere."""

from collections import Counter, defaultdict
from functools import cache
from itertools import takewhile

from pilab.inside.profile.records import CodeLine, ProcessRecord, Sample, is_expression
from pilab.measure.profile.model import StoredProfile
from pilab.measure.profile.report.libraries import called_from

Function = tuple[str, str]  # its file and its name
LibraryTime = dict[Function, dict[Function, float]]  # by what was called, and what ran under it

IMPORTS, COMPILING = "Imports", "Numba's compiling"
OUTSIDE, NOT_SEEN = "Outside your lines", "Not seen"
POOL_FOLDERS = ("/multiprocessing/", "/multiprocess/", "/concurrent/futures/", "/joblib/")


class Costs:
    """Charges each sample once: to the user's innermost line, or to a part that is set apart."""

    def __init__(self, profile: StoredProfile) -> None:
        self.profile, self.owns = profile, cache(profile.job.owns)
        self.total = 0.0
        self.for_workers = 0.0  # The workers' own time stands for this wait, so `total` lacks it.
        self.by_process: dict[str, dict[CodeLine, float]] = defaultdict(lambda: defaultdict(float))
        self.apart: dict[str, float] = defaultdict(float)
        self.processor: dict[CodeLine, float] = defaultdict(float)
        self.in_threads: set[CodeLine] = set()  # Their processor time is not known.
        self.sightings: Counter[CodeLine] = Counter()
        self.in_mpi: dict[CodeLine, float] = defaultdict(float)  # however many calls down
        self.work: list[Sample] = []  # all but what is set apart
        self.called: dict[Function, float] = defaultdict(float)  # in libraries, by the user's lines
        self._libraries: dict[CodeLine | str, LibraryTime] = defaultdict(dict)
        timed = (line for process in profile.processes for line in process.timings)
        self._rows = {(at.file, at.line): at for at in timed if not is_expression(at.function)}
        for process in profile.processes:
            for sample in process.samples:
                if self.waits_for_workers(process, sample):
                    self.for_workers += sample.seconds
                elif sample.activity != "idle":
                    self._charge(process, sample)

    def row_of(self, line: CodeLine) -> CodeLine:
        """A line with a lambda belongs to two functions. Return the one that stands for both."""
        return self._rows.setdefault((line.file, line.line), line)

    def waits_for_workers(self, process: ProcessRecord, sample: Sample) -> bool:
        if process.worker or not self.profile.workers or sample.activity != "work":
            return False
        in_library = takewhile(lambda line: not self.owns(line.file), sample.stack)
        in_pool = any(name in line.file for line in in_library for name in POOL_FOLDERS)
        return in_pool and (sample.processor_seconds or 0) < sample.seconds / 2

    def _payer(self, sample: Sample) -> CodeLine | str:
        if sample.activity in ("import", "compile"):
            return IMPORTS if sample.activity == "import" else COMPILING
        if own := next((line for line in sample.stack if self.owns(line.file)), None):
            return self.row_of(own)
        return OUTSIDE if sample.stack else NOT_SEEN

    def _charge(self, process: ProcessRecord, sample: Sample) -> None:
        payer = self._payer(sample)
        self.total += sample.seconds
        if isinstance(payer, str):
            self.apart[payer] += sample.seconds
        else:
            self.by_process[process.label][payer] += sample.seconds
            self.processor[payer] += sample.processor_seconds or 0
            self.sightings[payer] += sample.sightings
            if sample.processor_seconds is None:
                self.in_threads.add(payer)
        if payer in (IMPORTS, COMPILING, NOT_SEEN):
            return
        self.work.append(sample)
        if sample.activity == "mpi":
            for line in set(map(self.row_of, sample.stack)):
                self.in_mpi[line] += sample.seconds
        elif in_library := tuple(takewhile(lambda line: not self.owns(line.file), sample.stack)):
            called = innermost = in_library[0][:2]
            if not isinstance(payer, str):
                called = called_from(self.profile.sources.text_at(payer), in_library)[:2]
                self.called[called] += sample.seconds
            under = self._libraries[payer].setdefault(called, defaultdict(float))
            under[innermost] += sample.seconds

    def in_libraries(self, payer: CodeLine | str) -> list[tuple[Function, float]]:
        """Return the libraries' functions that a line called, with their time, the most first.

        For a part that is set apart, they are the innermost functions.
        """
        return _most_first({at: sum(each.values()) for at, each in self._libraries[payer].items()})

    def under(self, payer: CodeLine | str, called: Function) -> list[tuple[Function, float]]:
        """Return the functions that took that call's time themselves, the most first."""
        return _most_first(self._libraries[payer][called])


def _most_first(seconds: dict[Function, float]) -> list[tuple[Function, float]]:
    return sorted(seconds.items(), key=lambda item: -item[1])
