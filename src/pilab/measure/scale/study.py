"""Runs a whole study, and stores each run as it ends."""

from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.progress import OnStep, Step, unwatched
from pilab.base.text import counted
from pilab.measure.cores import free_cores
from pilab.measure.scale.feed import feed_from
from pilab.measure.scale.laws import Law, Point, ScaleRun, Study, law_of, points_of
from pilab.measure.scale.plan import WARM_UP, StudyPlan
from pilab.measure.scale.runs import count_cores, measure
from pilab.measure.scale.table import append_run, new_csv, read_study
from pilab.measure.scale.trial import require_mpi
from pilab.mpi.cpus import read_pace
from pilab.mpi.hosts import in_allocation
from pilab.mpi.remote import require_reachable


@dataclass(frozen=True)
class StudyResult:
    study: Study
    interrupted: bool = False  # by Ctrl-C. The study holds the runs that had ended
    kept: Path | None = None  # where the CSV that was there before is now

    @property
    def points(self) -> list[Point]:
        return points_of(self.study)

    @property
    def law(self) -> Law | None:
        return law_of(self.study, self.points)


def run_study(
    plan: StudyPlan,
    table: str | Path = "scaling.csv",
    cores: int | None = None,
    stdin: int | None = None,
    progress: OnStep = unwatched,
) -> StudyResult:
    """Make the runs of the plan, and store each in the CSV file `table`.

    `cores` is the number of real cores in all, if the ranks are not to be asked. Every run gets
    what can be read from the file descriptor `stdin`.
    """
    require_reachable(plan.hosts)
    cores_under = {n: min(n, cores) if cores else count_cores(plan, n) for n in plan.ranks}
    is_local = not (plan.hosts or in_allocation())
    pace = None if is_local else read_pace()
    runs: list[ScaleRun] = []
    is_watched = is_local and not cores and any((each or 0) > 1 for each in cores_under.values())
    own_clock = plan.time_from is not None
    share = pace.share if pace else None
    study = Study(
        runs, plan.weak, plan.title, own_clock, plan.threads.note, share, str(plan.python)
    )
    total = len(plan.order())
    with feed_from(stdin, plan.timeout) as feed, ExitStack() as stack:
        require_mpi(plan, feed)
        kept = stack.enter_context(new_csv(Path(table)))
        try:
            free = free_cores() if is_watched else None  # Between runs, all load is other people's.
            for done, measured in enumerate(measure(plan, cores_under, feed), start=1):
                run = replace(measured, free_cores=free)
                if run.round != WARM_UP or run.seconds is None:
                    append_run(Path(table), study, run)
                    runs.append(run)
                progress(Step(_described(run), done, total))
                free = free_cores() if is_watched else None
        except KeyboardInterrupt:
            return StudyResult(study, interrupted=True, kept=kept)
        except (PilabError, OSError) as error:
            if kept:
                error.add_note(f"The earlier {table} is kept as {kept}.")
            raise
    return StudyResult(study, kept=kept)


def _described(run: ScaleRun) -> str:
    ending = run.status if run.seconds is None else f"{run.seconds:.2f} s"
    text = f"{counted(run.ranks, 'rank')}, {ending}"
    return f"{text} (warm-up)" if run.round == WARM_UP else text


def open_study(table: str | Path, weak: bool = False, cores: int | None = None) -> StudyResult:
    """Read a stored study. `weak` and `cores` supply what the file leaves out."""
    study = read_study(Path(table), weak)
    if cores:
        runs = [replace(run, cores=min(cores, run.ranks)) for run in study.runs]
        study = replace(study, runs=runs)
    return StudyResult(study)


def draw_study(study: Study, picture: str | Path) -> Path | None:
    """Plot the study. Returns the copy kept of a different picture that was there."""
    from pilab.measure.plotting import save_plot  # matplotlib is slow to import.
    from pilab.measure.scale.plot import draw

    return save_plot(Path(picture), lambda figure: draw(figure, study), 9, 4.6)
