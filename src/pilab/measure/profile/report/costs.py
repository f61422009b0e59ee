"""Where the sampled time went: to which line of the user's, to which function, or elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from pilab.inside.profile.records import CodeLine, ProcessRecord, Sample
from pilab.measure.profile.model import StoredProfile

Function = tuple[str, str]  # its file and its name

IMPORTS, COMPILING, FOR_WORKERS = "Imports", "Numba's compiling", "Waiting for workers"
OUTSIDE, NOT_SEEN = "Outside your lines", "Not seen"
POOL_FOLDERS = ("/multiprocessing/", "/multiprocess/", "/concurrent/futures/", "/joblib/")


@dataclass(frozen=True)
class FunctionRow:
    """A function of the user's or of a library. Its seconds are added up over the processes."""

    file: str
    name: str
    own_seconds: float  # without the Python functions that it calls
    seconds: float


class Costs:
    """Charges each sample once: to the user's innermost line, or to a part that is set apart."""

    def __init__(self, profile: StoredProfile) -> None:
        self.profile, self.owns = profile, cache(profile.job.owns)
        self.total = 0.0
        self.by_process: dict[str, dict[CodeLine, float]] = defaultdict(lambda: defaultdict(float))
        self.apart: dict[str, float] = defaultdict(float)
        self.processor: dict[CodeLine, float] = defaultdict(float)
        self.in_threads: set[CodeLine] = set()  # Their processor time is not known.
        self.sightings: Counter[CodeLine] = Counter()
        self.in_mpi: dict[CodeLine, float] = defaultdict(float)  # however many calls down
        self._libraries: dict[CodeLine | str, dict[Function, float]] = {}
        for process, sample in self._samples():
            self._charge(process, sample)

    def _samples(self) -> Iterator[tuple[ProcessRecord, Sample]]:
        for process in self.profile.processes:
            yield from ((process, each) for each in process.samples if each.activity != "idle")

    def _payer(self, process: ProcessRecord, sample: Sample) -> CodeLine | str:
        if sample.activity in ("import", "compile"):
            return IMPORTS if sample.activity == "import" else COMPILING
        is_waiting = (sample.processor_seconds or 0) < sample.seconds / 2
        has_workers = bool(self.profile.workers) and not process.worker
        for line in sample.stack:
            if self.owns(line.file):
                return line
            if has_workers and is_waiting and any(name in line.file for name in POOL_FOLDERS):
                return FOR_WORKERS
        return OUTSIDE if sample.stack else NOT_SEEN

    def _charge(self, process: ProcessRecord, sample: Sample) -> None:
        payer = self._payer(process, sample)
        self.total += sample.seconds
        if isinstance(payer, str):
            self.apart[payer] += sample.seconds
        else:
            self.by_process[process.label][payer] += sample.seconds
            self.processor[payer] += sample.processor_seconds or 0
            self.sightings[payer] += sample.sightings
            if sample.processor_seconds is None:
                self.in_threads.add(payer)
        if sample.activity == "mpi":
            for line in set(sample.stack):
                self.in_mpi[line] += sample.seconds
        elif sample.stack and not self.owns(sample.stack[0].file):
            inner = self._libraries.setdefault(payer, defaultdict(float))
            inner[sample.stack[0].file, sample.stack[0].function] += sample.seconds

    def in_libraries(self, payer: CodeLine | str) -> list[tuple[Function, float]]:
        """Return the libraries' functions that took a line's or a part's time, the most first."""
        return sorted(self._libraries.get(payer, {}).items(), key=lambda item: -item[1])

    def functions(self) -> list[FunctionRow]:
        own: dict[Function, float] = defaultdict(float)
        whole: dict[Function, float] = defaultdict(float)
        for process, sample in self._samples():
            if self._payer(process, sample) not in (IMPORTS, COMPILING, FOR_WORKERS, NOT_SEEN):
                own[sample.stack[0].file, sample.stack[0].function] += sample.seconds
                for function in {(line.file, line.function) for line in sample.stack}:
                    whole[function] += sample.seconds
        return [FunctionRow(*function, own[function], whole[function]) for function in whole]
