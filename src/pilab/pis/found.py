"""The cluster as it was found, and the secrets and accounts that it is to have."""

import json
import secrets
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.records import Format
from pilab.base.units import MEGABYTE
from pilab.classroom.hub.seats import PREFIX, SEATS_FORMAT, Seat, more_seats
from pilab.pis.description import Pi, PiCluster
from pilab.pis.places import HARDWARE, MUNGE_KEY, SEATS, SHARED
from pilab.pis.survey import Hardware, PiSurvey
from pilab.pis.tasks import NOTICE
from pilab.publish.bundle.targets import OLDEST_PYTHON

SPARE_MB = 300
INSTALL_MB = 2500  # The wheels, unpacked and compiled, and a workspace for each of a class.
SAME_SYSTEM = "Write Raspberry Pi OS Lite (64-bit) to its card, the same on every Pi."

Faults = dict[Pi, PilabError]


@dataclass(frozen=True)
class _KnownPis:
    pis: dict[str, Hardware]


HARDWARE_FORMAT = Format("pis-hardware", _KnownPis)


@dataclass(frozen=True)
class FoundCluster:
    cluster: PiCluster
    surveys: dict[Pi, PiSurvey]  # These Pis answered and can be set up. The head is among them.
    hardware: dict[Pi, Hardware]  # A Pi that is off keeps its place, if it was ever seen.
    seats: list[Seat]
    munge_key: bytes

    @property
    def head(self) -> PiSurvey:
        return self.surveys[self.cluster.head]

    @property
    def has_own_slurm(self) -> bool:
        """Whether the site set Slurm up itself, so that its settings must be left alone."""
        return is_sites_own(self.head.slurm_conf)

    @property
    def shares_home(self) -> bool:
        return any(path.strip('"').rstrip("/") in ("", "/home") for path in self.head.exports)

    def hardware_record(self) -> bytes:
        return HARDWARE_FORMAT.as_bytes(_KnownPis({p.name: h for p, h in self.hardware.items()}))


def is_sites_own(slurm_conf: str) -> bool:
    return bool(slurm_conf) and not slurm_conf.startswith(NOTICE)


def seats_on(head: PiSurvey) -> list[Seat]:
    if SEATS not in head.files:
        return []
    return SEATS_FORMAT.from_fields(json.loads(head.files[SEATS]), SEATS).seats


def found_cluster(cluster: PiCluster, surveys: dict[Pi, PiSurvey]) -> tuple[FoundCluster, Faults]:
    """Decide on the seats, and set aside each node that cannot be used. Raises for the head."""
    head = surveys[cluster.head]
    # After a class, the nodes still have its users, whose numbers the next class takes over.
    everyone = [account for survey in surveys.values() for account in survey.accounts]
    ours = {each.uid for each in everyone if Path(each.home).parent == Path(SHARED)}
    taken = {each.uid for each in everyone}.union(*(each.groups for each in surveys.values()))
    seats = seats_on(head)
    seats += more_seats(seats, cluster.learners, PREFIX, Path(SHARED), taken - ours)
    faults = {
        pi: f for pi, each in surveys.items() if (f := _fault(pi, each, cluster, head, seats))
    }
    if cluster.head in faults:
        raise head_failure(cluster, faults[cluster.head])
    sound = {pi: survey for pi, survey in surveys.items() if pi not in faults}
    known = {}
    if HARDWARE in head.files:
        known = HARDWARE_FORMAT.from_fields(json.loads(head.files[HARDWARE]), HARDWARE).pis
    known |= {pi.name: survey.hardware for pi, survey in sound.items()}
    hardware = {pi: known[pi.name] for pi in cluster.pis if pi.name in known}
    key = head.files.get(MUNGE_KEY) or secrets.token_bytes(128)
    return FoundCluster(cluster, sound, hardware, seats, key), faults


def head_failure(cluster: PiCluster, fault: PilabError) -> PilabError:
    return PilabError(f"{cluster.head.name}: {fault.cause}", fault.fix, details=fault.details)


def _fault(
    pi: Pi, survey: PiSurvey, cluster: PiCluster, head: PiSurvey, seats: list[Seat]
) -> PilabError | None:
    if survey.bits != 64:
        return PilabError("It runs a 32-bit system, which pilab's packages do not.", SAME_SYSTEM)
    if int(survey.python.partition(".")[2] or 0) < OLDEST_PYTHON:
        return PilabError(f"Its Python is older than 3.{OLDEST_PYTHON}.", SAME_SYSTEM)
    if (survey.machine, survey.python) != (head.machine, head.python):
        return PilabError(
            f"It has Python {survey.python} on {survey.machine}, and the head has {head.python} "
            f"on {head.machine}, so it cannot run the head's packages.",
            SAME_SYSTEM,
        )
    if not survey.hardware.interface:
        cause = f"None of its network ports has the address {pi.address}."
        return PilabError(cause, f"Plug it into the switch, or put its address in {cluster.file}.")
    needed = INSTALL_MB if pi == cluster.head and not survey.tasks.get("wheels") else SPARE_MB
    if survey.free_bytes < needed * MEGABYTE:
        return PilabError(
            f"Its card is full: {survey.free_bytes // MEGABYTE:,} MB is free, and the set-up "
            f"needs {needed:,} MB.",
            "Free some space, or use a larger card.",
        )
    name = survey.hostname.partition(".")[0]
    if is_sites_own(survey.slurm_conf) and name != pi.name:
        cause = f"It calls itself {name}, and a new name would cut it off from its Slurm."
        return PilabError(cause, f"Give it the name {name} in {cluster.file}.")
    if pi != cluster.head and is_sites_own(survey.slurm_conf) and not is_sites_own(head.slurm_conf):
        cause = "It has Slurm settings that are not this cluster's."
        return PilabError(cause, "If it has left its old cluster, remove its slurm.conf.")
    for seat in seats:
        for account in survey.accounts:
            is_seat = (account.name, account.uid, account.home) == (seat.user, seat.uid, seat.home)
            if not is_seat and (account.name == seat.user or account.uid == seat.uid):
                return PilabError(
                    f"Its user {account.name} has the name or the number of {seat.user}.",
                    f"Rename that user, or remove it there with: sudo userdel {account.name}",
                )
    return None
