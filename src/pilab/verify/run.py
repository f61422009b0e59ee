"""Verifies a program: runs it, repeats it if the order of arrival may matter, and draws it."""

import shlex
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib.util import decode_source
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import Stream, scratch_folder
from pilab.base.progress import OnStep, Step, unwatched
from pilab.base.pythons import OWN_PYTHON, Python
from pilab.base.storage import require_folder
from pilab.base.text import counted, ranks_named
from pilab.inside.verify.rank import Trial
from pilab.mpi.hosts import Host, allocated_hosts
from pilab.mpi.jobs import killed_by, require_shared
from pilab.mpi.programs import check_script, file_of_module, rank_count
from pilab.mpi.remote import require_reachable
from pilab.verify.findings import Finding, RankLine, has_error, on
from pilab.verify.ordering import Repeats, choosing_lines, in_other_orders
from pilab.verify.picture.layout import Picture
from pilab.verify.picture.page import MESSAGES_PAGE, write_page
from pilab.verify.randomness import same_streams
from pilab.verify.supervise import Launch, ObservedRun, observe

OUTPUT = Path("verified")
MAY_REPEAT = (
    "If the program takes messages in the order of their arrival, it will then run up to 4 more "
    "times. Those repeats print nothing, and change none of your files."
)
CHECKED = (
    "deadlocks, sends that need buffering, types and lengths, collective calls, arrays in use, "
    "unfinished requests, lost messages and equal random streams"
)


@dataclass(frozen=True)
class Verification:
    """What `verify` found."""

    findings: list[Finding]
    notes: list[str]  # what was checked, and what could not be
    picture: Picture = field(repr=False)
    sources: dict[str, list[str]] = field(repr=False)  # the lines of each file that is named
    page: Path
    interrupted: bool = False
    kept: Path | None = None  # the copy of a user's file that was where the page is

    @property
    def has_error(self) -> bool:
        return has_error(self.findings)


def verify(
    script: str,
    arguments: Sequence[str] = (),
    ranks: int | None = None,
    hosts: Sequence[Host] = (),
    *,
    module: bool = False,
    python: Python = OWN_PYTHON,
    timeout: float | None = None,
    output: Path | str = OUTPUT,
    prints_to: Stream = None,
    progress: OnStep = unwatched,
) -> Verification:
    """Run a script, or a `module`, and write its page in a folder of `output`.

    The program's input and output are the caller's own, unless it `prints_to` another stream.
    """
    if timeout is not None and not timeout > 0:
        raise UsageError(f"--timeout must be a number of seconds above 0, not {timeout:g}.")
    if module:
        file_of_module(script, python)
    else:
        check_script(script, "verify")
    words = [*(["-m"] if module else []), script, *arguments]
    trial = Trial(words, str(Path.cwd()), rank_count(ranks, hosts))
    require_reachable(hosts)
    require_folder(Path(output))
    page = Path(output).absolute() / (script if module else Path(script).stem) / MESSAGES_PAGE
    page.parent.mkdir(parents=True, exist_ok=True)
    launch, repeats = Launch(python, hosts, timeout, progress), Repeats()
    with _shared_folder(launch, page.parent) as folder:
        progress(Step(MAY_REPEAT))
        run = observe(trial, launch, folder / "first", prints_to)
        findings = _findings_of(run, launch)
        if choosing_lines(run) and not (run.stopped_by or has_error(findings)):
            repeats = in_other_orders(trial, run, launch, folder)
    findings = sorted(findings + repeats.findings, key=lambda finding: finding.severity)
    picture = Picture(run.replay.sketch.shapes(), findings)
    files = [place.file for finding in findings for place in finding.places]
    files += [site.file for site in picture.sites]
    sources = {file: _lines_of(file) for file in dict.fromkeys(files)}
    notes = list(filter(None, [*_notes_on(run, findings, picture), repeats.note]))
    kept = write_page(
        picture, f"{shlex.join(words)} on {counted(trial.ranks, 'rank')}", notes, sources, page
    )
    interrupted = run.stopped_by == "interrupt" or repeats.interrupted
    return Verification(findings, notes, picture, sources, page, interrupted, kept)


@contextmanager
def _shared_folder(launch: Launch, beside: Path) -> Iterator[Path]:
    """Make a scratch folder. For ranks on other hosts, it is beside the user's own files."""
    if not (launch.hosts or allocated_hosts()):
        with scratch_folder() as folder:
            yield folder
        return
    with tempfile.TemporaryDirectory(
        prefix=".run-", dir=beside, ignore_cleanup_errors=True
    ) as name:
        require_shared(Path(name), launch.hosts, launch.python)
        yield Path(name)


def _lines_of(file: str) -> list[str]:
    with suppress(OSError, SyntaxError, UnicodeError):
        return decode_source(Path(file).read_bytes()).removesuffix("\n").split("\n")
    return []


def _findings_of(run: ObservedRun, launch: Launch) -> list[Finding]:
    replay = run.replay
    if replay.refusal:
        raise PilabError("Cannot verify a rank.", replay.refusal)
    for finding in same_streams({rank.number: rank.draws for rank in replay.ranks if rank.draws}):
        replay.findings.add(finding)
    # A failure that follows a mistake is most likely its result, and Python has printed it.
    if not has_error(replay.findings):
        for finding in _endings(run, launch):
            replay.findings.add(finding)
    return list(replay.findings)


def _endings(run: ObservedRun, launch: Launch) -> Iterator[Finding]:
    """Describe a run that did not reach its end."""
    ranks, unchecked = run.replay.ranks, "What would have come later is not checked."
    failed = [(rank.number, rank.ended) for rank in ranks if rank.ended and rank.ended.failure]
    for number, (failure, site) in failed:
        if "No module named 'mpi4py'" in failure:
            launch.python.require("mpi4py", "The program")
        happened, fix = f"Rank {number} {failure}.", "Fix that first: see the message above."
        yield Finding("program_failed", "error", happened, unchecked, fix, on(number, site))
    going = [rank for rank in ranks if not rank.ended]
    if failed or not going:
        return
    places: list[RankLine] = []
    for rank in going:
        sites = [wait.entered.site for wait in rank.waits.values()]
        places += on(rank.number, *sites) or on(
            rank.number, rank.pulse.site if rank.pulse else rank.last_call
        )
    named = ranks_named([rank.number for rank in going])
    if run.stopped_by:
        when = "by Ctrl-C" if run.stopped_by == "interrupt" else f"after {launch.timeout:g} s"
        happened = f"The job was stopped {when}, and {named} had not ended."
        matters = f"It may be only slow, or in a loop that never ends. {unchecked}"
        fix = "Give it more time or a smaller problem, or look at what these lines wait for."
        yield Finding("unfinished", "warning", happened, matters, fix, tuple(places))
    elif run.status:
        happened = f"The job died with status {run.status}, before {named} had ended."
        fix = "See any message above. If MPI could not start, `pilab doctor` tells you more."
        if cause := killed_by(run.status):
            happened, fix = f"{happened} {cause}", "Make it work without pilab first."
        yield Finding("program_failed", "error", happened, unchecked, fix, tuple(places))


def _notes_on(run: ObservedRun, findings: list[Finding], picture: Picture) -> Iterator[str]:
    shapes = picture.whole
    seen = f"{counted(shapes.messages, 'message')} and "
    seen += counted(shapes.collectives, "collective call")
    if not findings:
        yield (
            f"No mistake was found in {seen}. They were checked for {CHECKED}. That holds for "
            "this run alone: other arguments, or another number of ranks, may take other paths."
        )
    if shapes.ranks == 1:
        yield "With one rank there is little to check. Choose the number of ranks with -n."
    if run.replay.compiled:
        yield f"Any MPI calls in the compiled code of {run.replay.compiled} were not checked."
    if not run.replay.sees_all:
        yield (
            "Some messages came from code that pilab cannot follow, such as a compiled library. "
            "So deadlocks and lost messages were not looked for."
        )
