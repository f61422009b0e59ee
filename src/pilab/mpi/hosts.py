"""The hosts that ranks run on: from a list, a host file or the Slurm allocation."""

import itertools
import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import UsageError
from pilab.base.reading import read_text, refuse_odd_spaces

MAX_HOSTS = 1024
MAX_RANKS = 4096  # the most that pilab launches, on one host or on all together
MAX_FILE_BYTES = 1_000_000
MAX_ENTRY_LENGTH = 1000

# No leading hyphen and nothing that a shell reads: launchers hand names to ssh as they are.
_NAME = re.compile(r"(?!\d+$)[A-Za-z0-9_][A-Za-z0-9_.-]{0,252}")
_ENTRY = re.compile(r"(?:[^,;\[]|\[[^\[\]]*\]?)+")  # the commas of node[1,3] separate nothing
_RANGE = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_SLOT_KEYS = {"slots", "slot", "count", "cpu", "cpus"}
_LIMIT_KEYS = {"max_slots", "max-slots", "slots_max", "slots-max"}
_FORMS = "Write each host as node01, node01:4 or node01 slots=4."


class _BadEntry(UsageError, ValueError):
    """A fault in one entry. `parse_hosts` adds where it stands."""


@dataclass(frozen=True)
class Host:
    """A machine, and how many ranks it takes (None: not stated)."""

    name: str
    slots: int | None = None

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise _BadEntry(
                f"{self.name[:60]!r} is not a host name.",
                "Use only letters, digits, dots and hyphens, and start with a letter or a digit.",
            )


def chosen_hosts(hosts: str | None, hostfile: Path | None) -> list[Host]:
    """Read --hosts or --hostfile. An empty list means this machine, or the Slurm job's nodes."""
    if hosts is not None and hostfile is not None:
        raise UsageError("Hosts are named twice.", "Give --hosts or --hostfile, not both.")
    if hostfile is not None:
        return _within_allocation(parse_hosts(_read(hostfile), str(hostfile)))
    return [] if hosts is None else _within_allocation(parse_hosts(hosts, "--hosts"))


def parse_hosts(text: str, source: str) -> list[Host]:
    """Read a list of hosts in Open MPI's, MPICH's or Slurm's syntax, which `source` names.

    A name keeps its first spelling. If it is repeated, in any letter case, its slots add up.
    """
    found: dict[str, Host] = {}
    lines = text.splitlines()
    for number, line in enumerate(lines, 1):
        try:
            for entry in _ENTRY.findall(line.partition("#")[0]):
                for host in _entry_hosts(entry):
                    if earlier := found.get(host.name.lower()):
                        host = Host(earlier.name, (earlier.slots or 1) + (host.slots or 1))
                    found[host.name.lower()] = host
                    if len(found) > MAX_HOSTS or (host.slots or 1) > MAX_RANKS:
                        raise _BadEntry(
                            f"pilab takes at most {MAX_HOSTS} hosts of {MAX_RANKS} slots each.",
                            "Name fewer.",
                        )
        except _BadEntry as error:
            refuse_odd_spaces(line.partition("#")[0], source, number)
            place = f"{source}, line {number}" if len(lines) > 1 else source
            raise UsageError(f"{place}: {error.cause}", error.fix) from error
    if not found:
        raise UsageError(f"{source} names no host.", _FORMS)
    return list(found.values())


def in_allocation() -> bool:
    """Whether this runs under sbatch, salloc or srun, where Slurm decides the hosts."""
    return "SLURM_JOB_NODELIST" in os.environ


def allocated_hosts() -> list[Host]:
    """List the nodes of the current Slurm job, if there is one, with the CPUs granted on each."""
    entries = _ENTRY.findall(os.environ.get("SLURM_JOB_NODELIST", ""))
    cpus = [  # Slurm writes 4, 4, 4, 2 as "4(x3),2"
        int(count)
        for count, repeats in re.findall(
            r"(\d+)(?:\(x(\d+)\))?", os.environ.get("SLURM_JOB_CPUS_PER_NODE", "")
        )
        for _ in range(int(repeats or 1))
    ]
    names = (name for entry in entries for name in _expand(entry))
    slots = itertools.chain(cpus, itertools.repeat(None))
    return [Host(name, count) for name, count in zip(names, slots, strict=False)]


def place_ranks(hosts: Sequence[Host], ranks: int) -> dict[str, int]:
    """Count each host's ranks. They fill its slots (one, if unstated), and then go round again."""
    slots = (host.name for host in hosts for _ in range(host.slots or 1))
    return dict(Counter(itertools.islice(itertools.cycle(slots), ranks)))


def _read(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES or path.is_char_device():
            cause = f"{path} is over 1 MB, too large to be a host file."
            raise UsageError(cause, "Check its name.")
        return read_text(path)
    except OSError as error:
        raise UsageError(
            f"Cannot read the host file {path}: {error.strerror}.", "Check its name."
        ) from error


def _entry_hosts(entry: str) -> Iterator[Host]:
    entry = " ".join(entry.split())
    if not entry:
        return
    if len(entry) > MAX_ENTRY_LENGTH:
        raise _BadEntry(f"an entry is over {MAX_ENTRY_LENGTH} characters long.", _FORMS)
    first, *settings = re.sub(r" ?([=:]) ?", r"\1", entry).split()
    pattern, colon, count = first.partition(":")
    if "@" in pattern:
        raise _BadEntry(f"{pattern!r} holds a user name.", "Put that in ~/.ssh/config, as User.")
    counts = [count] if colon else []
    limits: list[str] = []
    for setting in settings:
        key, equals, value = setting.lower().partition("=")
        if not equals or key not in _SLOT_KEYS | _LIMIT_KEYS:
            raise _BadEntry(
                f"cannot use {setting!r} after {pattern!r}.",
                f"{_FORMS} Put a comma or a new line between hosts.",
            )
        (counts if key in _SLOT_KEYS else limits).append(value)
    if len(counts) > 1:
        raise _BadEntry(f"{entry!r} gives its slots twice.", "Keep one.")
    slots = next(map(_slot_count, counts + limits), None)
    yield from (Host(name, slots) for name in _expand(pattern))


def _slot_count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text) or int(text) < 1:
        raise _BadEntry(f"slots must be a whole number from 1, not {text!r}.", _FORMS)
    return int(text)


def _expand(pattern: str) -> Iterator[str]:
    """Expand ranges, so that node[01-03,07] gives node01, node02, node03 and node07."""
    match = re.fullmatch(r"([^\[]*)\[([^\]]*)\](.*)", pattern)
    if not match:
        yield pattern
        return
    for part in match[2].split(","):
        span = _RANGE.fullmatch(part)
        if not span or int(span[1]) > int(span[2] or span[1]):
            raise _BadEntry(f"cannot read the range in {pattern!r}.", "Write it as node[01-03,07].")
        for number in range(int(span[1]), int(span[2] or span[1]) + 1):
            yield from (f"{match[1]}{number:0{len(span[1])}}{rest}" for rest in _expand(match[3]))


def _within_allocation(hosts: list[Host]) -> list[Host]:
    """Spell the hosts as launchers need. In a Slurm job they must be that job's nodes."""
    hosts = [Host(host.name.lower(), host.slots) for host in hosts]
    if not in_allocation():
        return hosts
    names = {host.name.lower(): host.name for host in allocated_hosts()}
    if outside := [host.name for host in hosts if host.name not in names]:
        raise UsageError(
            f"This Slurm job has {os.environ['SLURM_JOB_NODELIST']}, not {', '.join(outside)}.",
            "Name no hosts, to use the job's own, or leave the job first.",
        )
    return [Host(names[host.name], host.slots) for host in hosts]
