"""The file in which an instructor describes their cluster."""

import json
import os
import re
from dataclasses import dataclass
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated, Any

import msgspec

from pilab.base.errors import UsageError
from pilab.base.settings_files import examples, read_settings_file, setting, table_of
from pilab.base.storage import make_private_folder, write_whole
from pilab.classroom.hub.seats import MAX_SEATS, PREFIX
from pilab.course.named_courses import NAMES, course_folder, name_of_course

VERSION = 1
MAX_NODES = 64
HEAD_ADDRESS = IPv4Address("192.168.77.10")  # Lower numbers are left for a router.

_HOST_NAME = re.compile(r"(?!localhost$)[a-z]([a-z0-9-]{0,61}[a-z0-9])?")
_NEW_FILE = """\
# A Raspberry Pi cluster for pilab. After a change here, run `pilab pis setup` again.
version = {version}

learners = {learners}  # Each gets an account and a card.
browser_seats = {browser_seats}  # With true, a browser is enough. A seat needs 450 MB on the head.
course = {course}  # One of {names}; a folder; or "" for all.

admin = "admin"  # Your account on every Pi. If you name a user in the Imager, name the same here.
key = "~/.ssh/id_ed25519"  # Your ssh key. It is made if need be; only its public half is copied.

room_address = "head.local"  # The head's name or address on the network that the laptops use.

# Each Pi's name and its address on the switch. The first is the head, where people log in.
[hosts]
{hosts}
"""


@dataclass(frozen=True)
class Pi:
    name: str
    address: str


_TAKEN_NAMES = rf"root|class|{PREFIX}\d+"
_UserName = Annotated[
    str, msgspec.Meta(pattern=rf"(?a)\A(?!({_TAKEN_NAMES})\Z)[a-z][\w-]{{0,31}}\Z")
]
_FileName = Annotated[str, msgspec.Meta(pattern=r'\A[^"\x00\n%]+\Z')]
_Address = Annotated[str, msgspec.Meta(pattern=r"(?a)\A(\w[\w.-]*)?\Z")]
_HOSTS = '[hosts], and below it lines such as head = "192.168.77.10"'


@dataclass(frozen=True)
class _Keys:
    version: int = setting(VERSION, "version = 1")
    learners: Annotated[int, msgspec.Meta(ge=1, le=MAX_SEATS)] = setting(
        30, f"learners = 30 (from 1 to {MAX_SEATS}, with no quotes)"
    )
    browser_seats: bool = setting(False, "browser_seats = true (or false, with no quotes)")
    course: str = setting("", 'course = "half-day" (a name or a folder)')
    admin: _UserName = setting("admin", 'admin = "admin" (but not "root", "class" or "seat01")')
    key: _FileName = setting("~/.ssh/id_ed25519", 'key = "~/.ssh/id_ed25519"')
    room_address: _Address = setting("", 'room_address = "head.local" (a name or an address alone)')
    hosts: dict[str, Any] | None = setting(None, _HOSTS)


@dataclass(frozen=True)
class PiCluster:
    file: Path
    pis: tuple[Pi, ...]
    learners: int
    browser_seats: bool
    course: str
    admin: str
    key: Path
    room_address: str

    @property
    def head(self) -> Pi:
        return self.pis[0]

    @property
    def nodes(self) -> tuple[Pi, ...]:
        return self.pis[1:]

    def private_folder(self) -> Path:
        """The folder beside the file, which only the instructor can read. It is made if new."""
        folder = self.file.resolve().with_name(f"{self.file.stem}-private")
        make_private_folder(folder)
        return folder

    def course_folder(self) -> Path | None:
        beside = self.file.parent / os.path.expanduser(self.course)
        return (
            course_folder(str(beside) if beside.is_dir() else self.course) if self.course else None
        )

    def pi_named(self, name: str) -> Pi:
        for pi in self.pis:
            if pi.name == name.lower():
                return pi
        raise UsageError(
            f"{self.file} has no host {name}.",
            f"Choose from {', '.join(pi.name for pi in self.pis)}, or add it below [hosts].",
        )


def write_description(
    file: Path, nodes: int, learners: int, browser_seats: bool, course: Path | None
) -> PiCluster:
    for option, count, most in (("--nodes", nodes, MAX_NODES), ("--learners", learners, MAX_SEATS)):
        if not 1 <= count <= most:
            raise UsageError(f"{option} cannot be {count}.", f"Give a number from 1 to {most}.")
    if os.path.lexists(file):
        raise UsageError(f"{file} is there already.", "Edit it, or name a new file.")
    names = ["head", *(f"node{number:02}" for number in range(1, nodes + 1))]
    text = _NEW_FILE.format(
        version=VERSION,
        learners=learners,
        browser_seats=json.dumps(browser_seats),
        course=json.dumps(name_of_course(course) if course else "", ensure_ascii=False),
        names=", ".join(NAMES),
        hosts="\n".join(f'{name} = "{HEAD_ADDRESS + at}"' for at, name in enumerate(names)),
    )
    try:
        write_whole(file, text.encode())
    except UnicodeEncodeError as error:
        cause = f"The path of the course in {course} has a character that is not UTF-8."
        raise UsageError(cause, "Rename that folder.") from error
    return read_description(file)


def read_description(file: Path) -> PiCluster:
    if not file.is_file():
        raise UsageError(f"There is no file {file}.", f"Make it with: pilab pis new {file}")
    return read_settings_file(file, VERSION, lambda values: _cluster(file, table_of(values, _Keys)))


def _cluster(file: Path, keys: _Keys) -> PiCluster:
    pis = _pis(keys.hosts or {})
    if (written := os.path.expanduser(keys.key.removesuffix(".pub"))).startswith("~"):
        cause = f"`key` is {keys.key!r:.80}, but this machine has no such user."
        raise UsageError(cause, f"For your own home, write: {examples(_Keys)['key']}")
    key = file.resolve().parent / written
    room = keys.room_address or pis[0].address
    return PiCluster(
        file, pis, keys.learners, keys.browser_seats, keys.course.strip(), keys.admin, key, room
    )


def _pis(hosts: dict[str, Any]) -> tuple[Pi, ...]:
    if lost := hosts.keys() & examples(_Keys):
        raise UsageError(f"`{lost.pop()}` stands among the hosts.", "Move it above [hosts].")
    if not 2 <= len(hosts) <= MAX_NODES + 1:
        cause = (
            f"A cluster has a head and 1 to {MAX_NODES} nodes, and this lists {len(hosts)} in all."
        )
        raise UsageError(cause, f"Write {_HOSTS}.")
    pis: list[Pi] = []
    for name, address in hosts.items():
        pi = Pi(name.lower(), str(address).strip())
        if not _HOST_NAME.fullmatch(pi.name):
            fix = "Use letters, digits and hyphens, and begin with a letter."
            raise UsageError(f"{name!r:.80} cannot be a Pi's name.", fix)
        try:
            IPv4Address(pi.address)
        except ValueError as error:
            fix = f'Write four numbers, with no 0 in front of any: "{HEAD_ADDRESS}".'
            raise UsageError(f"{name} cannot have the address {address!r:.80}.", fix) from error
        if twin := next((p for p in pis if pi.name == p.name or pi.address == p.address), None):
            cause = f"{twin.name} and {name} have the same name or address."
            raise UsageError(cause, "Give each Pi its own.")
        pis.append(pi)
    return tuple(pis)
