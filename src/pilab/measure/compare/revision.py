"""Two scratch copies of a git repository's files: as they were at a revision, and as they are.

Both versions run in copies, so neither can touch the user's files, and both read the same disk.
git only reads the repository: it gets an index of its own to write.
"""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.base.processes import Finished, run, scratch_folder
from pilab.base.text import last_lines
from pilab.measure.compare.checkout import Checkout
from pilab.measure.compare.copies import LEFT_OUT, Copier, check_room, stand_in

GIT_SECONDS = 300
# These override settings of the user's that would change what is copied or compared.
_GIT_SETTINGS = [
    "core.splitIndex=false",
    "core.sparseCheckout=false",
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    "diff.autoRefreshIndex=true",
]


@dataclass(frozen=True)
class Versions:
    """The two copies, and the names of the tracked files in which they differ."""

    commit: str
    old: Checkout
    new: Checkout
    differing: list[Path]
    warnings: list[str]


@contextmanager
def versions(revision: str) -> Iterator[Versions]:
    root, commit = _resolve(revision)
    with scratch_folder() as scratch:
        check_room(root, scratch)
        old, new = (
            Checkout(root, stand_in(root, scratch / side), scratch / f"to-{side}")
            for side in ("old", "new")
        )
        copier = Copier(root, scratch)
        copier.copy(root, new.copy)
        differing, untracked = _check_out(root, commit, old.copy, scratch / "index")
        for path in untracked:
            copier.copy(path, old.copy / path.relative_to(root))
        for checkout in (old, new):
            copier.turn_links_inward(checkout.copy)
            checkout.shortcut.symlink_to(checkout.copy)
        warnings = []
        if not differing:
            warnings.append(
                f"No file that git tracks differs from {revision}, so both ran the same code. "
                "Name an earlier revision, or commit the old version first."
            )
        elif untracked:
            warnings.append(
                "Files that git does not track were today's in both. "
                "If your program is compiled, make the command build it."
            )
        yield Versions(commit, old, new, [path.relative_to(root) for path in differing], warnings)


def _resolve(revision: str) -> tuple[Path, str]:
    unknown = f"There is no file {revision}"
    fix = f"Name a commit, such as HEAD, or make the file: pilab compare --save {revision} '...'"
    if not shutil.which("git"):
        raise UsageError(f"{unknown}, and git is not installed.", fix)
    top = _git(Path(), "rev-parse", "--show-toplevel")
    if not top.ok:
        raise UsageError(
            f"{unknown}, and git cannot use this folder.", fix, details=last_lines(top.stderr)
        )
    found = _git(Path(), "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}")
    if not found.ok:
        raise UsageError(f"{unknown}, and git knows no such revision.", fix)
    return Path(top.stdout.removesuffix("\n")).resolve(), found.stdout.strip()


def _check_out(root: Path, commit: str, copy: Path, index: Path) -> tuple[list[Path], list[Path]]:
    """Write the commit's files. Returns today's paths that differ, and those that are untracked."""

    def git(*words: str, index: Path | None = index) -> list[str]:
        if not (done := _git(root, *words, index=index)).ok:
            if os.strerror(errno.ENOSPC) in done.stderr:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(copy))
            raise PilabError(
                f"git could not read {commit[:10]} in {root}.",
                "Fetch that commit, or name another.",
                details=last_lines(done.stderr),
            )
        return done.stdout.split("\0")[:-1]

    index.unlink(missing_ok=True)
    git("read-tree", commit)
    git("checkout-index", "--all", f"--prefix={copy}/")
    changed = git("diff", "--name-only", "--ignore-submodules", "-z")
    added = [name for name in git("ls-files", "-z", index=None) if not os.path.lexists(copy / name)]
    differing = [root / name for name in changed + added]
    untracked = [root / name for name in git("ls-files", "-oz", "--directory", index=None)]
    for entry in git("ls-tree", "-rdz", commit):
        about, _, name = entry.partition("\t")
        _, kind, inner = about.split()
        if kind == "commit" and (root / name / ".git").exists():  # a submodule that was fetched
            inner_differing, inner_untracked = _check_out(root / name, inner, copy / name, index)
            differing += inner_differing
            untracked += inner_untracked
    return differing, [path for path in untracked if path.name not in LEFT_OUT]


def _git(folder: Path, *words: str, index: Path | None = None) -> Finished:
    settings = [word for setting in _GIT_SETTINGS for word in ("-c", setting)]
    env = {**os.environ, "GIT_OPTIONAL_LOCKS": "0"}
    if index:
        env["GIT_INDEX_FILE"] = str(index)
    return run(["git", *settings, *words], cwd=folder, env=env, timeout=GIT_SECONDS)
