"""The rest of a cluster's life: how it is, switching it off, and clearing it for a new class."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pilab.base.errors import PilabError
from pilab.base.text import last_lines
from pilab.base.units import MEGABYTE
from pilab.classroom.hub.seats import HUB_FOLDER, Seat
from pilab.classroom.keys import KEYS
from pilab.cluster.doctor.checks import CLOCK_SECONDS, Problem, failure, power_and_heat, warning
from pilab.pis import system
from pilab.pis.connection import require_head, survey_all
from pilab.pis.description import Pi, PiCluster
from pilab.pis.found import SPARE_MB
from pilab.pis.places import CLASS_KEYS, CLASS_PORT, REPORTS, VENV
from pilab.pis.survey import PiSurvey

if TYPE_CHECKING:
    from pilab.pis.engine import Engine

SECONDS = 900
KEPT_HOMES = f"{HUB_FOLDER}/private/kept"
SET_UP = "Run `pilab pis setup` again."


@dataclass(frozen=True)
class PiStatus:
    pi: Pi
    survey: PiSurvey | None  # This is None for a Pi that could not be asked.
    in_slurm: str
    problems: list[Problem]


def statuses(engine: "Engine") -> list[PiStatus]:
    cluster, surveys = engine.cluster, survey_all(engine)
    states: dict[str, str] = {}
    if head := surveys.get(cluster.head):
        listing = "timeout 60 sinfo --noheader --Node --format='%N %T'"
        if head.slurm_conf and (asked := engine.as_root({cluster.head: listing}, SECONDS)):
            lines = asked[cluster.head].stdout.splitlines()
            states = {line.partition(" ")[0]: line.partition(" ")[2] for line in lines}
    found = []
    for pi in cluster.pis:
        state = states.get(pi.name, "")
        if survey := surveys.get(pi):
            problems = problems_of(cluster, pi, survey, head, state)
        else:
            problems = [failure(engine.faults[pi].cause, engine.faults[pi].fix)]
        found.append(PiStatus(pi, survey, state, problems))
    return found


def problems_of(
    cluster: PiCluster, pi: Pi, survey: PiSurvey, head: PiSurvey | None, in_slurm: str
) -> list[Problem]:
    problems = list(power_and_heat(survey.readings))
    needed = ["chrony", "munge", "slurmd"]
    if pi == cluster.head:
        needed = ["chrony", "munge", "slurmctld", "nfs-server", "pilab-class"]
        needed += ["pilab-hub"] if cluster.browser_seats else []
        if abs(survey.seconds_ahead) > system.CLOCK_SECONDS:
            problems.append(warning("Its clock differs from this machine's.", SET_UP))
    # A slow answer blurs the reading, so only a difference well past the doctor's limit counts.
    elif head and abs(survey.seconds_ahead - head.seconds_ahead) > 6 * CLOCK_SECONDS:
        problems.append(failure("Its clock differs from the head's.", "Wait a minute."))
    if stopped := [name for name in needed if survey.services.get(name) != "active"]:
        fix = f"If it has just started, wait a minute. Otherwise: {SET_UP}"
        problems.append(failure(f"Not running: {', '.join(stopped)}.", fix))
    elif in_slurm.startswith(("down", "drain", "inval", "fail")):
        fix = f"`sinfo -R` says why. Then: sudo scontrol update NodeName={pi.name} State=RESUME"
        problems.append(failure(f"Slurm gives it no jobs: it is {in_slurm}.", fix))
    if survey.free_bytes < SPARE_MB * MEGABYTE:
        problems.append(failure("Its card is nearly full.", "Free some space."))
    return problems


def instructors_page(cluster: PiCluster, keys_file: bytes) -> str:
    keys = KEYS.from_fields(json.loads(keys_file), CLASS_KEYS)
    return f"http://{cluster.room_address}:{CLASS_PORT}/instructor?key={keys.instructor_key}"


def read_class_keys(engine: "Engine") -> bytes:
    head = engine.cluster.head
    return _on_head(engine, f"cat {CLASS_KEYS}", f"{head.name} has no class server.").encode()


def switch_off(engine: "Engine") -> list[Pi]:
    """Returns the Pis that are shutting down. The head waits until no node uses its files."""
    head = engine.cluster.head
    later = "systemd-run --quiet --on-active=2 --timer-property=AccuracySec=1 systemctl poweroff"
    told = engine.as_root({pi: later for pi in engine.pis if pi != head}, SECONDS)
    if head in engine.pis:
        waiting = """\
for second in $(seq 120); do
    ss -Htn state established sport = :2049 | grep -q . || break
    sleep 1
done
"""
        told |= engine.as_root({head: waiting + later}, SECONDS)
    for pi, finished in told.items():
        if not finished.ok:
            fix = "Log in to it, and run: sudo poweroff"
            engine.faults[pi] = PilabError("It did not shut down.", fix, details=finished.stderr)
    return [pi for pi in engine.pis if pi in told]


def clear_class(engine: "Engine", seats: list[Seat]) -> None:
    """End the class's programs, and put its homes and reports away. Its passwords stop working."""
    cluster, users = engine.cluster, " ".join(seat.user for seat in seats)
    # The next class has the same user numbers, so nothing that these own may stay behind.
    sweeping = f"""\
for user in {users}; do
    pkill -KILL -u $user
    rm -f /var/spool/cron/crontabs/$user /var/lib/systemd/linger/$user
    find /tmp /var/tmp /dev/shm -xdev -user $user -delete
done 2> /dev/null
"""
    stopping = f"""\
systemctl stop pilab-class pilab-hub 2> /dev/null
for user in {users}; do usermod --expiredate 1 $user; done
squeue --noheader --format=%A --user={users.replace(" ", ",")} | xargs -r scancel
"""
    engine.as_root({cluster.head: stopping}, SECONDS)
    engine.as_root(dict.fromkeys(engine.pis, sweeping), SECONDS)
    removing = f"""\
set -e
cd /
runuser -u {cluster.admin} -- {VENV}/bin/pilab class {REPORTS} --new-class --once
{VENV}/bin/pilab hub {HUB_FOLDER} --remove --yes
"""
    _on_head(engine, removing, "The last class could not be put away.")


def _on_head(engine: "Engine", script: str, cause: str) -> str:
    head = engine.cluster.head
    finished = engine.as_root({head: script}, SECONDS)
    require_head(engine)
    if not finished[head].ok:
        fix = "Fix what it says, and run this again."
        raise PilabError(cause, fix, details=last_lines(finished[head].stderr))
    return finished[head].stdout
