"""The file in which an instructor describes their cluster."""

import dataclasses
import difflib
import json
import re
import tomllib
from dataclasses import dataclass
from ipaddress import IPv4Address
from pathlib import Path
from typing import Annotated, Any

import msgspec

from pilab.base.errors import DamagedRecord, UsageError
from pilab.base.reading import read_text, refuse_odd_spaces
from pilab.base.records import typed
from pilab.base.storage import write_whole
from pilab.classroom.hub.seats import MAX_SEATS
from pilab.course.named_courses import NAMES, course_folder, name_of_course

VERSION = 1
MAX_NODES = 64
MAX_BYTES = 100_000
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


@dataclass(frozen=True)
class _Keys:
    hosts: dict[str, str]
    version: int = VERSION
    learners: Annotated[int, msgspec.Meta(ge=1, le=MAX_SEATS)] = 30
    browser_seats: bool = False
    course: str = ""
    admin: Annotated[str, msgspec.Meta(pattern=r"\A(?!root\Z|class\Z)[a-z][\w-]{0,31}\Z")] = "admin"
    key: Annotated[str, msgspec.Meta(pattern=r'\A[^"\n%]+\Z')] = "~/.ssh/id_ed25519"
    room_address: Annotated[str, msgspec.Meta(pattern=r"(?a)\A(\w[\w.-]*)?\Z")] = ""


_WANTED = {
    "hosts": 'a line [hosts], and below it lines such as head = "192.168.77.10"',
    "version": "version = 1",
    "learners": f"a number from 1 to {MAX_SEATS}, with no quotes",
    "browser_seats": "true or false, with no quotes",
    "course": 'a name or a folder, such as "half-day"',
    "admin": 'a user\'s name, such as "admin", but not "root" or "class"',
    "key": 'a file, such as "~/.ssh/id_ed25519"',
    "room_address": 'a name or an address alone, such as "head.local"',
}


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
        folder.mkdir(mode=0o700, exist_ok=True)
        return folder

    def course_folder(self) -> Path | None:
        beside = self.file.parent / Path(self.course).expanduser()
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
    if file.exists():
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
    write_whole(file, text.encode())
    return read_description(file)


def read_description(file: Path) -> PiCluster:
    if not file.is_file():
        raise UsageError(f"There is no file {file}.", f"Make it with: pilab pis new {file}")
    if file.stat().st_size > MAX_BYTES:
        raise UsageError(f"{file} is over 100 kB, too large to describe a cluster.")
    text = read_text(file)
    refuse_odd_spaces(re.sub("#.*", "", text), file)
    try:
        keys = _keys(tomllib.loads(text))
        pis = _pis(keys.hosts)
    except tomllib.TOMLDecodeError as error:
        fix = 'Put text and addresses in straight "quotes", and give each name once.'
        raise UsageError(f"{file} is not TOML. {error}.", fix) from error
    except UsageError as error:
        raise UsageError(f"{file}: {error.cause}", error.fix) from error
    key = file.resolve().parent / Path(keys.key.removesuffix(".pub")).expanduser()
    room = keys.room_address or pis[0].address
    return PiCluster(
        file, pis, keys.learners, keys.browser_seats, keys.course.strip(), keys.admin, key, room
    )


def _keys(written: dict[str, Any]) -> _Keys:
    values = {key.lower().replace("-", "_"): value for key, value in written.items()}
    if len(values) < len(written):
        raise UsageError("A key is given twice.", "Remove one.")
    if isinstance(version := values.get("version"), int) and version > VERSION:
        raise UsageError("It was made for a newer pilab.", "Upgrade pilab.")
    known = [each.name for each in dataclasses.fields(_Keys)]
    hosts = values.setdefault("hosts", {})
    for key, value in values.items():
        if key not in known:
            close = difflib.get_close_matches(key, known, n=1)
            fix = f"Did you mean `{close[0]}`?" if close else f"The keys are {', '.join(known)}."
            raise UsageError(f"There is no key `{key}`.", fix)
        if isinstance(hosts, dict) and key == "hosts" and (lost := set(hosts) & set(known)):
            raise UsageError(f"`{lost.pop()}` stands among the hosts.", "Move it above [hosts].")
        try:
            typed({"hosts": {}, key: value}, _Keys, key)
        except DamagedRecord as error:
            cause = f"`{key}` cannot be {value!r:.80}."
            raise UsageError(cause, f"Write {_WANTED[key]}.") from error
    return typed(values, _Keys, "It")


def _pis(hosts: dict[str, str]) -> tuple[Pi, ...]:
    if not 2 <= len(hosts) <= MAX_NODES + 1:
        cause = (
            f"A cluster has a head and 1 to {MAX_NODES} nodes, and this lists {len(hosts)} in all."
        )
        raise UsageError(cause, f"Write {_WANTED['hosts']}.")
    pis: list[Pi] = []
    for name, address in hosts.items():
        pi = Pi(name.lower(), address.strip())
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
