"""A survey from start to end: measured or read, judged, and drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pilab.base.progress import OnStep, unwatched
from pilab.measure.nodes.survey import Survey, run_survey
from pilab.mpi.hosts import Host

# NumPy and matplotlib are imported late: every rank imports this package, and needs neither.
if TYPE_CHECKING:
    from pilab.measure.nodes.statistics import NodeFindings


@dataclass(frozen=True)
class SurveyResult:
    survey: Survey
    findings: "NodeFindings"
    stopped: BaseException | None = None  # Ctrl-C or a failure, which cut the rounds short

    def as_json(self) -> dict[str, object]:
        from pilab.measure.nodes.record import as_record

        return as_record(self.survey, self.findings)

    def draw(self, picture: str | Path) -> Path | None:
        """Plot it. Returns the copy kept of a different picture that was there."""
        from pilab.measure.nodes.plot import draw_survey

        return draw_survey(self.survey, self.findings, Path(picture))


def survey_nodes(
    hosts: Sequence[Host] = (),
    rounds: int = 40,
    take_turns: bool = False,
    progress: OnStep = unwatched,
) -> SurveyResult:
    """Measure the hosts, or the Slurm job's nodes. `progress` is called after each round."""
    return _judged(*run_survey(hosts, rounds, take_turns, progress))


def open_survey(path: str | Path) -> SurveyResult:
    """What `pilab nodes --json` printed, judged again."""
    from pilab.measure.nodes.record import read_survey

    return _judged(read_survey(Path(path)))


def _judged(survey: Survey, stopped: BaseException | None = None) -> SurveyResult:
    from pilab.measure.nodes.statistics import judge

    return SurveyResult(survey, judge(survey), stopped)
