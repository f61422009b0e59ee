"""Connects to a cluster's Pis, and surveys them."""

import importlib.util
import shlex
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from typing import TYPE_CHECKING

from pilab.base.errors import PilabError
from pilab.base.storage import locked
from pilab.base.text import last_lines
from pilab.pis.access import write_ssh_config
from pilab.pis.description import Pi, PiCluster
from pilab.pis.found import head_failure
from pilab.pis.survey import PiSurvey, parse_survey, survey_script

if TYPE_CHECKING:
    from pilab.pis.engine import Engine

SURVEY_SECONDS = 600


def require_extra() -> None:
    if not all(map(importlib.util.find_spec, ("pyinfra", "yaml"))):
        raise PilabError(
            "Setting up Pis is an extra that is not installed.",
            f"Run: {shlex.quote(sys.executable)} -m pip install 'pyinfra>=3.10,<4' pyyaml",
        )


@contextmanager
def connected(cluster: PiCluster, ask_password: Callable[[], str]) -> Iterator["Engine"]:
    require_extra()
    from pilab.pis.engine import Engine

    with closing(Engine(cluster, write_ssh_config(cluster), ask_password)) as engine:
        yield engine


def sole_charge_of(cluster: PiCluster) -> AbstractContextManager[None]:
    busy = PilabError("Another `pilab pis` is changing this cluster.", "Wait for it to end.")
    return locked(cluster.private_folder() / "lock", busy)


def survey_all(engine: "Engine") -> dict[Pi, PiSurvey]:
    scripts = {pi: survey_script(pi) for pi in engine.pis}
    started, surveys = time.time(), {}
    for pi, finished in engine.as_root(scripts, SURVEY_SECONDS).items():
        try:
            surveys[pi] = parse_survey(finished.stdout, started + finished.seconds)
        except ValueError:
            engine.faults[pi] = PilabError(
                "It did not describe itself as a Linux machine would.",
                "Check that it runs Raspberry Pi OS or Debian, and that its card is not full.",
                details=last_lines(finished.stderr, 3),
            )
    return surveys


def require_head(engine: "Engine") -> None:
    if fault := engine.faults.get(engine.cluster.head):
        raise head_failure(engine.cluster, fault)
