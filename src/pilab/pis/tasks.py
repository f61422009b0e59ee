"""One change to one Pi, as a script that leaves a record of itself.

Each command over ssh and sudo costs a Pi time, so a task is one command, and the survey asks about
all tasks at once. The record is a script too: it prints the task's digest if the task ran to its
end, its files are still as written, and what it `holds` is still true.
"""

import base64
import shlex
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pilab.base.storage import digest
from pilab.pis.description import Pi
from pilab.pis.places import STATE, UNITS

NOTICE = "# Written by `pilab pis setup`, which undoes changes to this file.\n"
UPLOADS = ".pilab-upload"  # This is in the administrator's home, since /tmp is held in memory.
ARCHIVE = f"{UPLOADS}/files.tar"


@dataclass(frozen=True)
class PlacedFile:
    content: bytes
    mode: str = "644"
    owner: str = "root"


def settings_file(text: str) -> PlacedFile:
    return PlacedFile((NOTICE + text).encode())


@dataclass(frozen=True)
class Task:
    name: str
    says: str
    script: str = ""
    files: dict[str, PlacedFile] = field(default_factory=dict)
    holds: str = "true"
    edits: Sequence[str] = ()  # The script changes these files, so the originals are kept.
    edition: str = ""  # This stands for what is uploaded, and whatever else should start a rerun.
    upload: Callable[[Path], None] | None = None  # It fills a folder, which is the script's own.

    @property
    def digest(self) -> str:
        return digest(repr((self.script, self.files, self.holds, self.edition)).encode())

    def whole_script(self) -> str:
        record = f"{STATE}/tasks/{self.name}"
        lines = ["umask 022", f"mkdir -p {STATE}/tasks"]
        for path in [*self.files, *self.edits]:
            kept = Path(f"{STATE}/before{path}")
            lines.append(
                f"if [ ! -e {record} ] && [ -e {path} ] && [ ! -e {kept} ]; "
                f"then mkdir -p {kept.parent}; cp -a {path} {kept}; fi"
            )
        lines.append(f": > {record}")
        lines += [_placing(path, file) for path, file in self.files.items()]
        if any(path.startswith(UNITS) for path in self.files):
            lines.append("systemctl daemon-reload")
        if self.upload:
            lines += [
                f'uploads="$(getent passwd "$SUDO_USER" | cut -d: -f6)/{UPLOADS}"',
                "trap 'rm -rf \"$uploads\"' EXIT",
                'cd "$uploads"',
                f"tar --no-same-owner -xf {Path(ARCHIVE).name}",
            ]
        # A power cut must not leave the record on the card without the work that it records.
        lines += [self.script, "sync", _placing(record, PlacedFile(self._record().encode()))]
        return "\n".join(lines)

    def _record(self) -> str:
        lines = []
        if sums := [f"{digest(file.content)}  {path}" for path, file in self.files.items()]:
            lines.append(f"printf '%s\\n' {shlex.join(sums)} | sha256sum --status --check")
        return "\n".join(
            [*lines, f"{{ {self.holds}; }} > /dev/null || exit", f"echo {self.digest}"]
        )


def sentences(tasks: Mapping[Pi, Task]) -> list[str]:
    """What the tasks do, with the Pis that share one named together."""
    return [
        f"{says} ({', '.join(pi.name for pi, task in tasks.items() if task.says == says)})"
        for says in dict.fromkeys(task.says for task in tasks.values())
    ]


def _placing(path: str, file: PlacedFile) -> str:
    return (
        f"echo '{base64.b64encode(file.content).decode()}' | base64 -d | "
        f"install -D -m {file.mode} -o {file.owner} -g {file.owner} /dev/stdin {path}"
    )


def restart(*units: str) -> str:
    """The lines that start the units now, with their new settings, and at every boot."""
    enabling = (f"systemctl -q is-enabled {unit} || systemctl -q enable {unit}\n" for unit in units)
    return f"{''.join(enabling)}systemctl restart {' '.join(units)} || {failing(*units)}\n"


def failing(*units: str) -> str:
    """The block that ends a task with the units' last words, which systemctl does not show."""
    return f"{{ journalctl -o cat -n 8 {' '.join(f'-u {unit}' for unit in units)} >&2; exit 1; }}"


def active(*units: str) -> str:
    return " && ".join(f"systemctl -q is-active {unit}" for unit in units)
