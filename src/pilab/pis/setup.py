"""Brings a cluster to what its file describes, and has the doctor try it as a learner."""

import secrets
import shlex
import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pilab.base.errors import PilabError
from pilab.base.processes import Finished, scratch_folder
from pilab.base.progress import OnStep, Step, unwatched
from pilab.classroom.hub.cards import write_cards
from pilab.pis.access import lending_internet
from pilab.pis.connection import require_head, survey_all
from pilab.pis.description import PiCluster
from pilab.pis.found import FoundCluster, found_cluster
from pilab.pis.places import CLASS_PORT, HUB_PORT, VENV
from pilab.pis.plan import Material, Round, due_rounds
from pilab.pis.teaching import fitted_course, pilab_edition

if TYPE_CHECKING:
    from pilab.pis.engine import Engine

DOCTOR_SECONDS = 3600
PROXY_PORTS = range(20_000, 30_000)


@dataclass(frozen=True)
class SetupPlan:
    found: FoundCluster
    rounds: list[Round]
    proxy_port: int


def material_for_pis(cluster: PiCluster) -> Material:
    return Material(pilab_edition(), fitted_course(cluster))


def plan_setup(engine: "Engine", material: Material) -> SetupPlan:
    """Nothing is changed. Each node that cannot be set up joins the engine's faults."""
    surveys = survey_all(engine)
    require_head(engine)
    found, faults = found_cluster(engine.cluster, surveys)
    engine.faults |= faults
    if len(found.hardware) == 1:
        raise PilabError("No node can be set up, so nothing was changed.", details=_faults(engine))
    port = secrets.choice(PROXY_PORTS)
    return SetupPlan(found, due_rounds(found, material, port), port)


def set_up(engine: "Engine", plan: SetupPlan, progress: OnStep = unwatched) -> None:
    """All that is downloaded here comes first, so that being offline changes no Pi."""
    with scratch_folder() as scratch:
        archives = {}
        for task in (task for tasks in plan.rounds for task in tasks.values()):
            if task.upload:
                progress(Step(f"Gathering files to: {task.says}"))
                (folder := scratch / task.name).mkdir()
                task.upload(folder)
                archives[task.name] = folder.with_suffix(".tar")
                with tarfile.open(archives[task.name], "w") as archive:
                    for path in folder.iterdir():
                        archive.add(path, path.name)
        online = [pi for tasks in plan.rounds for pi in tasks if tasks[pi].name == "packages"]
        with lending_internet(engine.config, online, plan.proxy_port):
            engine.carry_out(plan.rounds, archives, progress)
    require_head(engine)
    if engine.pis == [engine.cluster.head]:
        raise PilabError("The head is set up, but no node is.", details=_faults(engine))


def _faults(engine: "Engine") -> str:
    return "\n".join(f"{pi.name}: {fault}" for pi, fault in engine.faults.items())


def print_cards(found: FoundCluster) -> Path:
    cluster = found.cluster
    path = cluster.private_folder() / "cards.html"
    address = f"http://{cluster.room_address}:{HUB_PORT if cluster.browser_seats else CLASS_PORT}"
    write_cards(path, found.seats, address, ssh_host=cluster.room_address)
    return path


def ask_doctor(engine: "Engine", found: FoundCluster) -> Finished:
    """The doctor runs as the last seat, on the nodes that were set up, once Slurm has met them."""
    head, seat = engine.cluster.head, found.seats[-1]
    nodes = ",".join(pi.name for pi in engine.pis if pi != head)
    doctor = f". {VENV}/bin/activate && cd pilab && pilab doctor --timeout {DOCTOR_SECONDS // 6}"
    script = f"""\
for attempt in $(seq 60); do
    sinfo --noheader --nodes={nodes} --format=%t | grep -q '[*]\\|unk\\|down' || break
    sleep 2
done
runuser --login {seat.user} -c {shlex.quote(f"{doctor} --hosts {nodes}")} 2>&1
"""
    finished = engine.as_root({head: script}, DOCTOR_SECONDS)
    require_head(engine)
    return finished[head]
