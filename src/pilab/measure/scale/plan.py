"""What a scaling study launches, and in which order."""

import os
import re
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import UsageError
from pilab.base.pythons import OWN_PYTHON, Python
from pilab.base.reading import BadText
from pilab.base.scripts import parsed_script
from pilab.measure.python_names import PYTHON_NAMES
from pilab.measure.scale.guard import LAUNCHERS, guarded
from pilab.measure.scale.table import MAX_RANK_COUNTS, MAX_SECONDS
from pilab.mpi.hosts import MAX_RANKS, Host
from pilab.mpi.launch import find_launcher, launch_command, launch_environment
from pilab.mpi.threads import ThreadLimit, one_thread_each

RANKS, SIZE = "{ranks}", "{size}"
WARM_UP = 0  # its round number


def rank_counts(text: str) -> list[int]:
    """Read '1,2,4', '1 2 4' or '1-4,8'."""
    counts: set[int] = set()
    for part in re.findall(r"[^,;\s]+", text) or [""]:
        found = re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", part)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not 1 <= first <= last <= MAX_RANKS:
            raise UsageError(
                f"--ranks cannot use {part!r}.",
                f"Give whole numbers from 1 to {MAX_RANKS}, such as 1,2,4 or 1-4,8.",
            )
        counts.update(range(first, last + 1))
    if len(counts) > MAX_RANK_COUNTS:
        raise UsageError(f"--ranks takes up to {MAX_RANK_COUNTS} counts.", "Try doubling: 1,2,4,8.")
    return sorted(counts)


@dataclass(frozen=True)
class StudyPlan:
    """What to measure. Making one checks it, so that a mistake costs no waiting."""

    command: Sequence[str]
    ranks: Sequence[int]
    repeats: int = 3
    weak: bool = False
    size: int | None = None
    hosts: Sequence[Host] = ()
    mpirun: bool = True
    warm_up: bool = True
    timeout: float = 600
    time_from: re.Pattern[str] | None = None
    python: Python = OWN_PYTHON

    def __post_init__(self) -> None:
        if not 0 < self.timeout < MAX_SECONDS:
            raise UsageError(
                "--timeout is in seconds.", f"Make it above 0 and under {MAX_SECONDS}."
            )
        if self.mentions(SIZE) != (self.size is not None):
            raise UsageError(
                f"--size and {SIZE} go together.",
                f"Try: pilab scale --weak --size 1e8 -- python code/mpi_numpi.py {SIZE}",
            )
        if self.mpirun and Path(self.command[0]).stem in LAUNCHERS:
            raise UsageError(
                "pilab scale starts the ranks itself.",
                f"Leave out {self.command[0]} and its options. "
                f"To start them yourself, add --no-mpirun and write {RANKS} for their number.",
            )
        if not self.mpirun and (self.hosts or not self.mentions(RANKS)):
            raise UsageError(
                "With --no-mpirun the command places its own ranks or threads.",
                f"Write {RANKS} where it takes their number, and leave out --hosts and --hostfile.",
            )
        most = max(16, 4 * (os.cpu_count() or 1))
        here = self.mpirun and not self.hosts and "SLURM_JOB_ID" not in os.environ
        if here and max(self.ranks) > most:
            raise UsageError(
                f"{max(self.ranks)} ranks would overload this machine, and show no scaling.",
                f"Ask for at most {most}, or name more machines with --hosts.",
            )
        self.launch(self.ranks[0])
        _check_script(self.command)

    def mentions(self, placeholder: str) -> bool:
        return any(placeholder in word for word in self.command)

    @property
    def grows(self) -> bool:
        """Whether the command line changes with the number of ranks."""
        return self.mentions(RANKS) or (self.weak and self.size is not None)

    @property
    def title(self) -> str:
        if self.size is None:
            return shlex.join(self.command)
        size = f"{self.size} per rank" if self.weak else self.size
        return f"{shlex.join(self.command)} (size {size})"

    @property
    def threads(self) -> ThreadLimit:
        """A setting in the command, as in `env OMP_NUM_THREADS={ranks} ...`, is the user's too."""
        in_command = re.findall(r"(\w+_THREADS)=([^\s;]+)", " ".join(self.command))
        return one_thread_each({**os.environ, **dict(in_command)})

    def words(self, ranks: int) -> list[str]:
        """The user's command for that many ranks."""
        size = (self.size or 0) * (ranks if self.weak else 1)
        words = [word.replace(RANKS, str(ranks)).replace(SIZE, str(size)) for word in self.command]
        return [_program(words[0], self.python), *words[1:]]

    def on_ranks(self, words: Sequence[str], ranks: int) -> list[str]:
        """The words under the mpirun that suits the chosen Python."""
        return launch_command(words, ranks, self.hosts, launcher=find_launcher(python=self.python))

    def launch(self, ranks: int) -> list[str]:
        words = guarded(self.words(ranks))
        return self.on_ranks(words, ranks) if self.mpirun else words

    def order(self) -> list[tuple[int, int]]:
        """The round and the ranks of each run. Rounds go up and down, so drift favours none."""
        order = [(WARM_UP, self.ranks[-1])] if self.warm_up else []
        for number in range(1, self.repeats + 1):
            order += [(number, ranks) for ranks in self.ranks[:: 1 if number % 2 else -1]]
        return order


def _check_script(command: Sequence[str]) -> None:
    """Refuse a script whose fault cannot be seen. Others are left to the Python that runs it."""
    at = next((at for at, word in enumerate(command) if word.endswith(".py")), None)
    if at is None or not os.path.isfile(command[at]):
        return
    before = command[:at]
    in_python = not before or any("python" in Path(word).name for word in before)
    is_argument = "-c" in before or ("-m" in before and "mpi4py" not in before)
    if in_python and not is_argument:
        try:
            parsed_script(Path(command[at]))
        except UsageError as error:
            if isinstance(error, BadText):
                raise


def _program(name: str, python: Python) -> str:
    """The full path of the program, because a rank on another host does not have our PATH."""
    if name in PYTHON_NAMES:
        return python.path
    if path := shutil.which(name, path=launch_environment(python)["PATH"]):
        return os.path.abspath(path)
    if name.startswith("-"):
        fix = "pilab's options go before the `--`; `pilab scale --help` lists them."
    elif name.strip(",").isdigit():
        fix = "Join the rank counts with commas and no spaces: --ranks 1,2,4"
    elif " " in name:
        fix = "Write the command without quotes around it, after `--`."
    elif name.endswith(".py"):
        fix = f"Put python before it: python {name}"
    else:
        fix = "Check its spelling, and that it is on your PATH."
    raise UsageError(f"There is no program {name!r} to run.", fix)
