"""Leads a command's ways into a repository to a copy of it."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path

from pilab.measure.compare.installed import installed_for
from pilab.measure.compare.runs import TimedCommand
from pilab.mpi.launch import launch_environment

_NAME = r"""[^\s/'"`;&|<>(){}:=,$]+"""
_PATH_IN_COMMAND = re.compile(
    rf"""(?<![\w./~$}})*-])
    (?P<start> ~ | \$\w+ | \$\{{\w+\}} )?  # the home folder, or a variable
    (?P<quote> (?(start)"?) )             # as in "$HOME"/project
    (?P<rest> (?:/+{_NAME})+ )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Checkout:
    """One copy of the repository at `root`. `shortcut` links to it, and needs no quotes."""

    root: Path
    copy: Path
    shortcut: Path

    def relative(self, path: Path) -> Path:
        """A path into the repository as seen from here, so that it means each copy's own file."""
        real = path.resolve()
        return Path(os.path.relpath(real)) if real.is_relative_to(self.root) else path

    def redirected(self, timed: TimedCommand) -> TimedCommand:
        """The command, made to run in this copy, with its paths and variables leading there."""
        folder = self.copy / Path.cwd().relative_to(self.root)
        folder.mkdir(parents=True, exist_ok=True)
        settings = launch_environment(timed.python)
        installed = [
            path for path in installed_for(timed.python).import_folders if self._holds(path)
        ]
        if installed:
            imports = [settings.get("PYTHONPATH", ""), *installed]
            settings["PYTHONPATH"] = os.pathsep.join(filter(None, imports))
        for name, value in settings.items():
            settings[name] = os.pathsep.join(map(self._moved, value.split(os.pathsep)))
        return replace(
            timed, command=self._in_copy(timed.command), folder=folder, settings=settings
        )

    def _holds(self, path: str) -> bool:
        return self._moved(path) != path

    def _moved(self, path: str) -> str:
        """The copy's own version of an absolute path into the repository."""
        if os.path.isabs(path) and (real := Path(os.path.realpath(path))).is_relative_to(self.root):
            inside = self.copy / real.relative_to(self.root)
            # What is only linked, such as a virtual environment, keeps its own name.
            return path if Path(os.path.realpath(inside)) == real else str(inside)
        return path

    def _in_copy(self, command: str) -> str:
        # The root as it stands is found first, since it may hold spaces or follow an option.
        as_it_stands = rf"(?:(?<![\w./~}}-])|(?<=-\w)){re.escape(str(self.root))}(?!{_NAME})"
        parts = re.split(as_it_stands, command)
        return str(self.shortcut).join(_PATH_IN_COMMAND.sub(self._led_in, part) for part in parts)

    def _led_in(self, path: re.Match[str]) -> str:
        """Replace the shortest beginning of the path that lies in the repository."""
        start = os.path.expanduser(os.path.expandvars(path["start"] or "/"))
        names = path["rest"].split("/")
        for count in range(1, len(names) + 1) if os.path.isabs(start) else ():
            real = Path(os.path.realpath(Path(start, *names[:count])))
            if real.is_relative_to(self.root):
                inside = self.shortcut / real.relative_to(self.root)
                return "/".join([f"{inside}{path['quote']}", *names[count:]])
        return path[0]
