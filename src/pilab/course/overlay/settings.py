"""What course.toml may say, and what it means."""

import datetime
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pilab.base.errors import UsageError
from pilab.base.settings_files import examples, read_settings_file, setting, table_of
from pilab.base.text import in_spans
from pilab.course.material import SETTINGS_FILE
from pilab.course.routes import Route
from pilab.mpi.hosts import parse_hosts

FILE = SETTINGS_FILE
VERSION = 1
SLURM_OPTIONS = ("partition", "account", "qos", "reservation")

# Such a name is safe in a command and in a job script.
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,62}", re.ASCII)


@dataclass(frozen=True)
class SiteCluster:
    """What the instructor's cluster calls things, and what each of its jobs needs."""

    nodes: tuple[str, ...] = ()
    options: dict[str, str] = field(default_factory=dict)  # Slurm gets these with every job.
    setup: tuple[str, ...] = ()  # These shell lines go at the top of every job script.


@dataclass(frozen=True)
class CourseSettings:
    route: Route
    cluster: SiteCluster


@dataclass(frozen=True)
class _TopTable:
    version: int = setting(VERSION, "version = 1")
    title: str = setting("The lessons", 'title = "Our course"')
    lessons: tuple[int | str, ...] | None = setting(None, "lessons = [1, 2, 5]")
    exercises: tuple[int | str, ...] | None = setting(None, "exercises = [1, 2, 5]")
    start: str = setting("09:00", 'start = "09:00"')
    cluster: dict[str, Any] | None = setting(None, "[cluster]")


@dataclass(frozen=True)
class _ClusterTable:
    nodes: str | tuple[str, ...] = setting((), 'nodes = ["pi1", "pi2", "pi3"]')
    partition: str | int = setting("", 'partition = "teaching"')
    account: str | int = setting("", 'account = "workshop"')
    qos: str | int = setting("", 'qos = "short"')
    reservation: str | int = setting("", 'reservation = "class"')
    setup: str | tuple[str, ...] = setting((), 'setup = ["module load python"]')


def read_settings(
    folder: Path, lessons: Collection[int], exercises: Collection[int]
) -> CourseSettings:
    """`lessons` and `exercises` are the numbers that exist, the lessons in their usual order."""
    path = folder / FILE
    if not path.is_file():
        raise UsageError(f"There is no {path}.", "Name a course, or make one: pilab course new DIR")
    return read_settings_file(path, VERSION, lambda values: _settings(values, lessons, exercises))


def _settings(
    values: dict[str, Any], lessons: Collection[int], exercises: Collection[int]
) -> CourseSettings:
    below = dict.fromkeys(examples(_ClusterTable), "Move it below the line [cluster].")
    top = table_of(values, _TopTable, below)
    if top.lessons == ():
        raise UsageError("`lessons` is empty.", "List some, or remove the line to have them all.")
    route = Route(
        " ".join(top.title.split()) or _TopTable.title,
        _numbers("lessons", top.lessons, lessons) if top.lessons else tuple(lessons),
        None if top.exercises is None else _numbers("exercises", top.exercises, exercises),
        _time_of_day(top.start),
    )
    above = dict.fromkeys(examples(_TopTable), "Move it above the line [cluster].")
    return CourseSettings(route, _cluster(table_of(top.cluster or {}, _ClusterTable, above)))


def _numbers(key: str, written: Sequence[int | str], known: Collection[int]) -> tuple[int, ...]:
    numbers: list[int] = []
    for each in written:
        if not re.fullmatch("[0-9]{1,9}", str(each).strip()) or int(each) not in known:
            cause = f"`{key}` has {each!r:.80}, which is none of the {key}."
            raise UsageError(cause, f"Choose from {in_spans(known)}.")
        if int(each) in numbers:
            raise UsageError(f"`{key}` has {each} twice.", "Remove one.")
        numbers.append(int(each))
    return tuple(numbers)


def _time_of_day(written: str) -> datetime.time:
    # Python would take "09.30" for a fraction of a second after nine.
    found = re.fullmatch(r"([01]?[0-9]|2[0-3])[:.]([0-5][0-9])(?::[0-5][0-9])?", written.strip())
    if not found:
        cause = f"`start` is {written!r:.80}, which is no time of day."
        raise UsageError(cause, 'Write it like this: start = "13:30"')
    return datetime.time(int(found[1]), int(found[2]))


def _cluster(table: _ClusterTable) -> SiteCluster:
    options = {key: name for key in SLURM_OPTIONS if (name := str(getattr(table, key)).strip())}
    for key, name in options.items():
        if not _NAME.fullmatch(name):
            cause = f"`{key}` is {name!r:.80}, which is no name."
            raise UsageError(cause, "Use letters, digits, dots, dashes and underscores.")
    return SiteCluster(_nodes(" ".join(_lines(table.nodes))), options, _lines(table.setup))


def _nodes(written: str) -> tuple[str, ...]:
    names = ",".join(written.replace(",", " ").split())
    hosts = parse_hosts(names, "`nodes`") if names else []
    if repeated := [host.name for host in hosts if host.slots]:
        cause = f"`nodes` has {repeated[0]} twice, or with a number of slots."
        raise UsageError(cause, "Give each name once, and nothing else.")
    return tuple(host.name for host in hosts)


def _lines(written: str | tuple[str, ...]) -> tuple[str, ...]:
    return tuple(written.strip().splitlines()) if isinstance(written, str) else written
