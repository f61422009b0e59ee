"""Reads course.toml, and names the key of each wrong value."""

import dataclasses
import datetime
import difflib
import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from pilab.base.errors import DamagedRecord, UsageError
from pilab.base.reading import read_text, refuse_odd_spaces
from pilab.base.records import typed
from pilab.base.text import in_spans, printable
from pilab.course.material import SETTINGS_FILE
from pilab.course.routes import Route
from pilab.mpi.hosts import parse_hosts

FILE = SETTINGS_FILE
VERSION = 1
MAX_BYTES = 100_000
SLURM_OPTIONS = ("partition", "account", "qos", "reservation")

# Such a name is safe in a command and in a job script.
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,62}", re.ASCII)
_TITLE_OR_COMMENT = re.compile(r"""(?i:^ *title *= *)(?:".*"|'.*')|#.*""")

_Table = TypeVar("_Table", bound="_TopTable | _ClusterTable")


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


def _key(default: object, example: str) -> Any:
    """A key of the file, with an example to show when its value is wrong."""
    return field(default=default, metadata={"example": example})


@dataclass(frozen=True)
class _TopTable:
    version: int = _key(VERSION, "version = 1")
    title: str = _key("The lessons", 'title = "Our course"')
    lessons: tuple[int | str, ...] | None = _key(None, "lessons = [1, 2, 5]")
    exercises: tuple[int | str, ...] | None = _key(None, "exercises = [1, 2, 5]")
    start: str = _key("09:00", 'start = "09:00"')
    cluster: dict[str, Any] | None = _key(None, "[cluster]")


@dataclass(frozen=True)
class _ClusterTable:
    nodes: str | tuple[str, ...] = _key((), 'nodes = ["pi1", "pi2", "pi3"]')
    partition: str | int = _key("", 'partition = "teaching"')
    account: str | int = _key("", 'account = "workshop"')
    qos: str | int = _key("", 'qos = "short"')
    reservation: str | int = _key("", 'reservation = "class"')
    setup: str | tuple[str, ...] = _key((), 'setup = ["module load python"]')


def read_settings(
    folder: Path, lessons: Collection[int], exercises: Collection[int]
) -> CourseSettings:
    """`lessons` and `exercises` are the numbers that exist, the lessons in their usual order."""
    path = folder / FILE
    if not path.is_file():
        raise UsageError(f"There is no {path}.", "Name a course, or make one: pilab course new DIR")
    if path.stat().st_size > MAX_BYTES:
        raise UsageError(f"{path} is over 100 kB, too large to be a course's settings.")
    values = _parse(path)
    try:
        return _settings(values, lessons, exercises)
    except UsageError as error:
        raise UsageError(f"{path}: {printable(error.cause)}", error.fix) from error


def _parse(path: Path) -> dict[str, Any]:
    text = read_text(path)
    lines = text.rstrip().split("\n")
    for number, line in enumerate(lines, 1):
        refuse_odd_spaces(_TITLE_OR_COMMENT.sub("", line), path, number)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        at_line = re.search(r"at line (\d+)", str(error))
        raise UsageError(
            f"{path} is not TOML. {error}.",
            'Put text in straight "quotes", put commas in lists, and write numbers with no 0 in '
            "front.",
            details=f"    {lines[min(int(at_line[1]), len(lines)) - 1][:200]}" if at_line else "",
        ) from error


def _settings(
    values: dict[str, Any], lessons: Collection[int], exercises: Collection[int]
) -> CourseSettings:
    # A newer course may have new keys, so its version is looked at before them.
    version = {key: value for key, value in values.items() if key.lower() == "version"}
    if _table(version, _TopTable).version > VERSION:
        raise UsageError("This course was made for a newer pilab.", "Upgrade pilab.")
    top = _table(values, _TopTable)
    if top.lessons == ():
        raise UsageError("`lessons` is empty.", "List some, or remove the line to have them all.")
    route = Route(
        " ".join(top.title.split()) or _TopTable.title,
        _numbers("lessons", top.lessons, lessons) if top.lessons else tuple(lessons),
        None if top.exercises is None else _numbers("exercises", top.exercises, exercises),
        _time_of_day(top.start),
    )
    return CourseSettings(route, _cluster(_table(top.cluster or {}, _ClusterTable)))


def _table(values: dict[str, Any], shape: type[_Table]) -> _Table:
    """Decode a table, whose keys may be in any letter case."""
    examples = _examples(shape)
    fields: dict[str, Any] = {}
    for written, value in values.items():
        key = written.lower()
        if key not in examples:
            raise UsageError(f"There is no key `{written}` here.", _fix_for_key(key, [*examples]))
        if key in fields:
            raise UsageError(f"`{key}` is given twice.", "Remove one.")
        fields[key] = str(value) if isinstance(value, datetime.time) else value
        try:
            typed({key: fields[key]}, shape, FILE)
        except DamagedRecord as error:
            fix = f"Write it like this: {examples[key]}"
            raise UsageError(f"`{key}` cannot be {value!r:.80}.", fix) from error
    return typed(fields, shape, FILE)


def _examples(shape: type[Any]) -> dict[str, str]:
    return {each.name: each.metadata["example"] for each in dataclasses.fields(shape)}


def _fix_for_key(key: str, known: list[str]) -> str:
    if key in _examples(_ClusterTable):
        return "Move it below the line [cluster]."
    if key in _examples(_TopTable):
        return "Move it above the line [cluster]."
    close = difflib.get_close_matches(key, known, n=1)
    return f"Did you mean `{close[0]}`?" if close else f"The keys are {', '.join(known)}."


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
