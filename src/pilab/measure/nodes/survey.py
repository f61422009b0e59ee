"""Runs the same work on every node, round after round, and keeps each node's speeds."""

import os
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import IO, Annotated

import msgspec

from pilab.base.errors import PilabError
from pilab.base.processes import tail, wait_for
from pilab.base.progress import OnStep, Step
from pilab.base.text import last_lines
from pilab.measure.nodes.worker import NodeGreeting, SurveyRound, SurveyStart
from pilab.mpi.hosts import Host, allocated_hosts
from pilab.mpi.jobs import running_ranks
from pilab.mpi.launch import launch_command
from pilab.mpi.marked import records_in
from pilab.mpi.remote import require_reachable

SILENCE_SECONDS = 60  # allowed for each round, and one more second for each node

Speed = Annotated[float, msgspec.Meta(gt=0, lt=1e20)]


@dataclass(frozen=True)
class Node:
    """One host's measurements, a value for each round."""

    name: str
    shared: bool  # it shares a machine with others, so they took turns
    speeds: list[Speed]  # darts per second on one core
    celsius: list[float | None] = field(default_factory=list)
    megahertz: list[float | None] = field(default_factory=list)
    paced: bool = False  # a practice node with a share of a core to itself


@dataclass(frozen=True)
class Survey:
    nodes: list[Node]
    seconds: list[float]  # when each round ended


def run_survey(
    hosts: Sequence[Host], rounds: int, take_turns: bool, progress: OnStep
) -> tuple[Survey, BaseException | None]:
    """Measure the nodes. If Ctrl-C or a failure cuts the rounds short, that is returned too."""
    hosts = [Host(host.name) for host in hosts or allocated_hosts()]
    require_reachable(hosts)
    ranks = len(hosts) or 1
    program = f"from pilab.measure.nodes.worker import main; main({rounds}, {take_turns})"
    command = launch_command([sys.executable, "-P", "-m", "mpi4py", "-c", program], ranks, hosts)
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        log = _Log(output, ranks, rounds, progress)
        try:
            with running_ranks(command, hosts, stdout=output, stderr=errors) as child:
                wait_for(child, None, lambda: log.read_on() > SILENCE_SECONDS + ranks, every=0.2)
            log.read_on()
            if len(log.rounds) < rounds:
                raise PilabError(
                    f"The ranks failed or fell silent after {len(log.rounds)} of {rounds} rounds.",
                    "`pilab doctor`, with the same hosts, finds most causes.",
                    details=last_lines(tail(errors), 6),
                )
        except (KeyboardInterrupt, PilabError) as error:
            if not log.rounds:
                raise
            return log.survey(hosts), error
    return log.survey(hosts), None


class _Log:
    """Follows the records that rank 0 prints."""

    def __init__(self, output: IO[bytes], ranks: int, wanted: int, progress: OnStep) -> None:
        self.greetings: list[NodeGreeting] = []
        self.rounds: list[SurveyRound] = []
        self._output, self._ranks, self._wanted, self._progress = output, ranks, wanted, progress
        self._position, self._last_heard = 0, time.monotonic()

    def read_on(self) -> float:
        """Take in the new whole lines, and return the seconds since the last record."""
        file = self._output.fileno()
        # Seeking would move the place at which the launcher writes.
        new = os.pread(file, os.fstat(file).st_size - self._position, self._position)
        lines = new[: new.rfind(b"\n") + 1]
        self._position += len(lines)
        text = lines.decode(errors="replace")
        for start in records_in(text, SurveyStart):
            if len(start.greetings) != self._ranks:
                raise PilabError("The ranks cannot find each other.", "`pilab doctor` says why.")
            self.greetings, self._last_heard = start.greetings, time.monotonic()
        for finished in records_in(text, SurveyRound):
            self.rounds.append(finished)
            self._last_heard = time.monotonic()
            self._progress(Step("Rounds", len(self.rounds), self._wanted))
        return time.monotonic() - self._last_heard

    def survey(self, hosts: Sequence[Host]) -> Survey:
        by_node = zip(*(each.turns for each in self.rounds), strict=True)
        names = _names(self.greetings, hosts)
        nodes = [
            Node(
                name,
                greeting.shared,
                [turn.speed for turn in turns],
                [turn.celsius for turn in turns],
                [turn.megahertz for turn in turns],
                greeting.paced,
            )
            for name, greeting, turns in zip(names, self.greetings, by_node, strict=True)
        ]
        return Survey(nodes, [each.seconds for each in self.rounds])


def _names(greetings: list[NodeGreeting], hosts: Sequence[Host]) -> list[str]:
    """Find the name that the user gave each rank's node, though a launcher may reorder them."""
    given = {host.name.lower().partition(".")[0]: host.name for host in hosts}
    names = [given.get(each.hostname.lower().partition(".")[0]) for each in greetings]
    names = [name if names.count(name) == 1 else None for name in names]
    unmatched = (host.name for host in hosts if host.name not in names)  # addresses and aliases
    pairs = zip(names, greetings, strict=True)
    return [name or next(unmatched, each.hostname) for name, each in pairs]
