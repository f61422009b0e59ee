"""Reads the pace of a paced practice cluster: the share of a core that each node has."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal

from pilab.base.errors import DamagedRecord
from pilab.base.records import typed
from pilab.inside.machine import PACE_FILE, read_setting


@dataclass(frozen=True)
class Pace:
    """A paced cluster: each node has a part of a core to itself, and all parts fit the machine."""

    share: float  # of one core, for all the processes of an ordinary node together
    period_seconds: float  # a node runs for its share of this time, and is stopped for the rest
    shares: dict[str, float]  # by node, slow ones included. Head is not paced, and not listed
    version: Literal[1] = 1

    def as_json(self) -> str:
        return json.dumps(asdict(self)) + "\n"


def read_pace(root: Path = Path("/")) -> Pace | None:
    """Read the pace of the cluster that this host belongs to. It is None unless that is paced."""
    path = root / "etc" / PACE_FILE
    try:
        return typed(json.loads(read_setting(path)), Pace, path)
    except (ValueError, DamagedRecord):
        return None
