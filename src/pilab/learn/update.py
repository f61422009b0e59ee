"""Brings a workspace's files up to date without losing any work.

All that is new is written to a scratch folder first, and then moved into place. So a full disk
changes nothing, and after a kill the manifest says which files to recognise as pilab's.
"""

import ast
import os
import re
import shutil
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pilab.base.errors import PilabError
from pilab.base.reading import read_text
from pilab.base.storage import digest, keep_copy, replace_file
from pilab.course.exercises import pristine_files
from pilab.course.links import retarget
from pilab.course.material import (
    COURSE_MATERIAL,
    INSTRUCTOR_ONLY,
    files_under,
    is_instructor_only,
    material_root,
)
from pilab.course.notebooks import notebook_files
from pilab.course.overlay.trimming import programs_used
from pilab.learn import course_origin
from pilab.learn.course_origin import CourseOrigin
from pilab.learn.manifest import (
    KEPT,
    MANIFEST,
    MANIFEST_FORMAT,
    STATE,
    Manifest,
    digest_of,
    pilab_version,
)
from pilab.learn.old_checks import checks_files, has_old_imports, with_todays_imports
from pilab.learn.own_course import StagedCourse, drop_what_is_stock

COPIED_FOLDERS = ("lessons", "code", "exercises", "docs")
TEMPLATE = Path(__file__).with_name("template")
NEWER = f"{STATE}/newer"
STAGE = f"{STATE}/arriving"

# Each path within a workspace, and its content or the file that holds that.
Shipment = dict[str, bytes | Path]


@dataclass
class Changes:
    """What an update did. Files are named by their paths within the workspace."""

    workspace: Path
    is_new: bool = False
    is_upgrade: bool = False  # An older pilab had made the workspace.
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # The learner changed these, and they stay.
    superseded: list[str] = field(default_factory=list)  # Both did, and ours are in NEWER.
    # The learner had changed these, but they no longer worked. Each has a copy of what it was.
    replaced: dict[str, Path] = field(default_factory=dict)
    course_problem: str = ""  # This says why the course's latest changes were not taken.


def update_files(workspace: Path, manifest: Manifest, course: StagedCourse) -> Changes:
    """Make the workspace hold the course. The caller holds its lock, and clears STAGE away."""
    stage = workspace / STAGE
    shipment = _shipment(workspace, course.material or material_root())
    in_use = _programs_in_use(workspace, manifest, shipment)
    shipment = _todays_versions(in_use) | shipment
    digests = {name: _digest(source) for name, source in shipment.items()}
    changes = Changes(workspace, is_new=not manifest.files, course_problem=course.problem)
    changes.is_upgrade = bool(manifest.files) and manifest.made_by != pilab_version()
    unusable = _sort_files(changes, manifest, shipment, digests)
    arriving = {name: digests[name] for name in [*changes.added, *changes.updated, *unusable]}
    wanted = shipment.keys() | in_use
    _require_folders(workspace, [*arriving, KEPT], manifest, wanted)
    for name in arriving:
        _write(stage / "files" / name, shipment[name])
    for name in changes.superseded:
        _write(stage / "newer" / name, shipment[name])
    if course.material:
        drop_what_is_stock(course.material)
    changes.replaced = {name: keep_copy(workspace / name, workspace / KEPT) for name in unusable}

    MANIFEST_FORMAT.write(workspace / MANIFEST, Manifest(pilab_version(), manifest.files, arriving))
    _move_course_in(workspace, course)
    _move_folder_in(stage / "newer", workspace / NEWER, stage)
    (workspace / "work").mkdir(exist_ok=True)
    # These go first, because a new folder may have the name of an old file, or the other way round.
    changes.removed = _remove_surplus(workspace, manifest, wanted)
    for name in arriving:
        # An editor may have saved the file since it was looked at.
        path = workspace / name
        if name in unusable or not path.exists() or _is_untouched(workspace, name, manifest):
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(stage / "files" / name, path)
    for path in filter(has_old_imports, checks_files(workspace)):
        if copy := replace_file(path, with_todays_imports(path.read_bytes()), workspace / KEPT):
            changes.replaced[str(path.relative_to(workspace))] = copy

    # A file that was there before pilab counts as an edit of ours, so that it is named only once.
    edited = set() if changes.is_new else {*changes.kept, *changes.superseded}
    files = {name: each for name, each in manifest.files.items() if name not in changes.removed}
    files |= {name: each for name, each in digests.items() if name not in edited}
    MANIFEST_FORMAT.write(workspace / MANIFEST, Manifest(pilab_version(), files))
    return changes


def _shipment(workspace: Path, root: Path) -> Shipment:
    """What belongs in the workspace. A clone holds all but the notebooks already."""
    shipment: Shipment = dict(notebook_files(root))
    if workspace == root:
        return shipment
    withheld = dict.fromkeys(root / place for place in INSTRUCTOR_ONLY)
    checks = set(checks_files(root))
    for place, source in pristine_files(root).items():
        if place.parts[0] not in COPIED_FOLDERS or is_instructor_only(place):
            continue
        if place.suffix == ".md":
            shipment[str(place)] = retarget(read_text(source), root / place, withheld).encode()
        elif source in checks:
            shipment[str(place)] = with_todays_imports(source.read_bytes())
        else:
            shipment[str(place)] = source
    return shipment | {str(path.relative_to(TEMPLATE)): path for path in files_under(TEMPLATE)}


def _require_folders(
    workspace: Path, names: Collection[str], manifest: Manifest, wanted: Collection[str]
) -> None:
    """Refuse before anything has changed, if the learner's file is where a folder must be."""
    for name in sorted({str(folder) for each in names for folder in Path(each).parents}):
        path = workspace / name
        will_go = name not in wanted and _is_untouched(workspace, name, manifest)
        if os.path.lexists(path) and not path.is_dir() and not will_go:
            raise PilabError(
                f"pilab needs a folder {path}, but a file or a broken link has that name.",
                "Rename that, and run `pilab init`.",
            )


def _is_untouched(workspace: Path, name: str, manifest: Manifest) -> bool:
    return name in manifest.files and digest_of(workspace / name) == manifest.files[name]


def _digest(source: bytes | Path) -> str:
    return digest(source) if isinstance(source, bytes) else str(digest_of(source))


def _write(path: Path, source: bytes | Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(source, bytes):
        path.write_bytes(source)
    else:
        shutil.copyfile(source, path)


def _sort_files(
    changes: Changes, manifest: Manifest, shipment: Shipment, digests: dict[str, str]
) -> list[str]:
    """Put each file that differs from ours on its list. Returns the edited ones that must go."""
    checks = set(checks_files(changes.workspace))
    unusable = []
    for name, shipped in digests.items():
        path, written = changes.workspace / name, manifest.files.get(name)
        present = digest_of(path)
        if present == shipped:
            continue
        if not os.path.lexists(path) or _is_folder_of_ours(changes.workspace, name, manifest):
            changes.added.append(name)
        elif present is None or written == shipped:
            changes.kept.append(name)
        elif present == written:
            changes.updated.append(name)
        elif (written and path in checks) or _lacks_what_is_imported(path, name, shipment):
            unusable.append(name)
        elif not changes.is_new and not _still_answers_its_task(path, name, shipment[name]):
            changes.superseded.append(name)
        else:
            changes.kept.append(name)
    return unusable


def _is_folder_of_ours(workspace: Path, name: str, manifest: Manifest) -> bool:
    """Whether pilab filled a folder of this name, and the learner has not worked in it."""
    if not ((workspace / name).is_dir() and any(f.startswith(f"{name}/") for f in manifest.files)):
        return False
    return not _holds_work(workspace, name, manifest)


def _still_answers_its_task(path: Path, name: str, starter: bytes | Path) -> bool:
    """Whether the file is an answer in Python, and has each name that today's starter defines.

    A starter whose comments were reworded is no reason to tell a learner to start again.
    """
    if not (re.fullmatch(r"exercises/\d+_(\w+)/\1(/.+)?\.py", name) and isinstance(starter, Path)):
        return False
    defined = re.findall(rb"(?m)^(?:def |class |(?=\w+ = ))(\w+)", starter.read_bytes())
    return set(defined) <= set(re.findall(rb"\w+", path.read_bytes()))


def _lacks_what_is_imported(path: Path, name: str, shipment: Shipment) -> bool:
    """Whether the file is a helper in code/, and lacks a name that our programs import from it."""
    if not (name.startswith("code/") and name.endswith(".py")):
        return False
    imported: set[str] = set()
    for program in shipment.values():
        if isinstance(program, Path) and program.suffix == ".py":
            with suppress(SyntaxError, ValueError):
                for node in ast.walk(ast.parse(program.read_bytes())):
                    if isinstance(node, ast.ImportFrom) and node.module == path.stem:
                        imported |= {alias.name for alias in node.names if alias.name != "*"}
    words = set(re.findall(rb"\w+", path.read_bytes()))
    return any(each.encode() not in words for each in imported)


def _move_course_in(workspace: Path, course: StagedCourse) -> None:
    if course.origin != CourseOrigin() or (workspace / course_origin.RECORD).exists():
        course_origin.ORIGIN_FORMAT.write(workspace / course_origin.RECORD, course.origin)
    if course.pack:
        course.pack.replace(workspace / course_origin.PACK)
    else:
        (workspace / course_origin.PACK).unlink(missing_ok=True)
    _move_folder_in(course.material, workspace / COURSE_MATERIAL, workspace / STAGE)
    _move_folder_in(None, workspace / course_origin.UNPACKED, workspace / STAGE)


def _move_folder_in(new: Path | None, place: Path, stage: Path) -> None:
    """Replace one of pilab's own folders by renaming, so that nobody sees half of one."""
    if place.exists():
        place.rename(stage / f"earlier-{place.name}")
    if new and new.exists():
        new.rename(place)


def _programs_in_use(workspace: Path, manifest: Manifest, shipment: Shipment) -> set[str]:
    """Our files in code/ that the learner's own work may need, though the course does not."""
    if not (surplus := manifest.files.keys() - shipment.keys()):
        return set()
    worked_on = _left_out_but_worked_on(workspace, manifest, shipment)
    users = [path for folder in worked_on for path in files_under(workspace / folder)]
    # The search is shallow, because a workspace may hold a whole installation of Python.
    for path in (path for depth in ("*", "*/*", "*/*/*") for path in workspace.glob(depth)):
        is_program = path.suffix in (".py", ".sh") and os.access(path, os.R_OK)
        if is_program and digest_of(path) != manifest.files.get(str(path.relative_to(workspace))):
            users.append(path)
    beside = [path.parent.name for path in users if path.parent.parent == workspace / "code"]
    used = programs_used(workspace, users, beside)
    return {str(path.relative_to(workspace)) for path in used} & surplus


def _todays_versions(programs: set[str]) -> Shipment:
    """The stock's files for these programs, since an old one may not work beside newer helpers."""
    stock, entries = material_root(), {Path(name).parts[1] for name in programs}
    return {str(path.relative_to(stock)): path for path in programs_used(stock, [], entries)}


def _remove_surplus(workspace: Path, manifest: Manifest, wanted: Collection[str]) -> list[str]:
    """Remove the untouched files that are no longer wanted. An exercise with work in it stays."""
    worked_on = _left_out_but_worked_on(workspace, manifest, wanted)
    removed = []
    for name in (name for name in manifest.files if name not in wanted):
        path = workspace / name
        if _exercise_of(name) not in worked_on and digest_of(path) in (None, manifest.files[name]):
            if path.is_file():
                path.unlink()
            _remove_empty_folders(workspace, name)
            removed.append(name)
    return removed


def _left_out_but_worked_on(
    workspace: Path, manifest: Manifest, wanted: Collection[str]
) -> set[str]:
    """The folders of the exercises that are no longer wanted, but have work in them."""
    left_out = set(map(_exercise_of, manifest.files)) - set(map(_exercise_of, wanted)) - {""}
    return {folder for folder in left_out if _holds_work(workspace, folder, manifest)}


def _exercise_of(name: str) -> str:
    """The exercise's folder that holds this path, or nothing if there is none."""
    found = re.match(r"exercises/[^/]+/", name)
    return found[0] if found else ""


def _holds_work(workspace: Path, folder: str, manifest: Manifest) -> bool:
    """Whether any file in the folder was changed or added, hidden ones included."""
    files = (path.relative_to(workspace) for path in (workspace / folder).rglob("*"))
    return any(
        digest_of(workspace / place) != manifest.files.get(str(place))
        for place in files
        if "__pycache__" not in place.parts
    )


def _remove_empty_folders(workspace: Path, name: str) -> None:
    """Remove the folders that held this file, as far as they hold only Python's caches."""
    with suppress(OSError):
        for place in Path(name).parents[:-2]:
            folder = workspace / place
            if [path.name for path in folder.iterdir()] == ["__pycache__"]:
                shutil.rmtree(folder / "__pycache__")
            folder.rmdir()
