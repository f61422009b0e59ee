"""Works out, from a survey alone, which tasks each Pi still needs and in what order."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pilab.pis import system, teaching
from pilab.pis.description import Pi
from pilab.pis.found import FoundCluster
from pilab.pis.slurm import slurm
from pilab.pis.tasks import Task, sentences

Round = dict[Pi, Task]


@dataclass(frozen=True)
class Material:
    """What is to be taught: an edition of pilab, and a course's files."""

    edition: str
    course: dict[str, bytes]


def due_rounds(found: FoundCluster, material: Material, proxy_port: int) -> list[Round]:
    """A round is one kind of task, on each Pi that lacks it. Each needs the rounds before it."""
    workspaces = partial(teaching.workspaces, edition=material.edition, course=material.course)
    served = workspaces(found, found.cluster.head)
    kinds: list[Callable[[FoundCluster, Pi], Task | None]] = [
        system.clock,
        system.follow_clock,
        partial(system.packages, proxy_port=proxy_port),
        system.firewall,
        system.names,
        system.time,
        system.export,
        system.mount,
        teaching.accounts,
        system.ssh,
        slurm,
        teaching.wheels,
        partial(teaching.pilab, edition=material.edition),
        workspaces,
        partial(teaching.servers, edition=served.digest if served else ""),
    ]
    rounds = [
        {
            pi: task
            for pi, survey in found.surveys.items()
            if (task := kind(found, pi)) and survey.tasks.get(task.name) != task.digest
        }
        for kind in kinds
    ]
    return [tasks for tasks in rounds if tasks]


def changes(rounds: list[Round]) -> list[str]:
    return [f"{sentence}." for tasks in rounds for sentence in sentences(tasks)]
