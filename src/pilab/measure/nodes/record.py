"""A survey as JSON: what `pilab nodes --json` prints, and `--replot` reads."""

from dataclasses import asdict
from pathlib import Path

from pilab.base.errors import DamagedRecord
from pilab.base.records import Fields, Format
from pilab.measure.nodes.statistics import NodeFindings
from pilab.measure.nodes.survey import Survey

# Only the measurements are read back. The findings are worked out again from them.
SURVEY = Format("nodes", Survey)


def as_record(survey: Survey, found: NodeFindings) -> Fields:
    pairs = zip(found.nodes, survey.nodes, strict=True)
    return SURVEY.as_fields(survey) | {
        "nodes": [asdict(judged) | asdict(node) for judged, node in pairs],
        "slow": found.slow,
        "fading": found.fading,
        "detectable": found.detectable,
        "rounds": len(survey.seconds),
    }


def read_survey(path: Path) -> Survey:
    try:
        survey = SURVEY.read(path)
        series = [each for n in survey.nodes for each in (n.speeds, n.celsius, n.megahertz)]
        if not survey.seconds or {len(each) for each in series} != {len(survey.seconds)}:
            raise DamagedRecord(f"{path} is damaged: it has the wrong number of rounds.")
    except DamagedRecord as error:
        raise DamagedRecord(error.cause, "Make it again with `pilab nodes --json`.") from error
    return survey
