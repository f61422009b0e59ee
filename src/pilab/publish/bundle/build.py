"""Gathers all that a room with no internet needs: wheels, the site and an installer."""

import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import PilabError, UsageError
from pilab.base.progress import OnStep, Step, unwatched
from pilab.base.records import Format
from pilab.base.storage import require_folder
from pilab.base.units import MEGABYTE
from pilab.course.material import INSTRUCTOR_ONLY, files_under, is_instructor_only, material_root
from pilab.course.overlay.compose import course_files, material_for
from pilab.course.overlay.settings import FILE
from pilab.publish.bundle.download import WheelSet, download, unmet
from pilab.publish.bundle.targets import Target, target_named
from pilab.publish.bundle.wheel import PACKAGE, pack_pilab
from pilab.publish.output_folder import fill_folder
from pilab.publish.site.build import site_of
from pilab.publish.sources import refuse_inside_material

EXTRAS = {"fast": "Numba", "lab": "JupyterLab"}
HUB_EXTRA = {"hub": "JupyterHub"}
INSTALLER = Path(__file__).with_name("install.py")
README = """\
pilab, for a room with no internet

To install it, and make a workspace in ~/pilab, type this in this folder:

    python3 install.py

To read the lessons, open site/index.html in a browser.
`python3 install.py --help` and site/docs/offline.html say more.
"""


@dataclass(frozen=True)
class Packed:
    """What the bundle holds for one target."""

    target: Target
    wheel_count: int
    megabytes: float
    left_out: list[str]


@dataclass(frozen=True)
class _WheelList:
    """The names of one target's wheels, which install.py reads."""

    wheels: list[str]


WHEEL_LIST = Format("wheels", _WheelList)


def build_bundle(
    folder: Path,
    targets: list[Target],
    *,
    hub: bool = False,
    course: Path | None = None,
    instructor: bool = False,
    progress: OnStep = unwatched,
) -> list[Packed]:
    """Make the bundle, or add these targets to one. The folder changes only if all succeed.

    `hub` adds what `pilab hub` needs, for the Linux targets, and `instructor` adds the quiz and
    the guide. Workspaces are made from the `course`, or from the one that the bundle has already.
    """
    if hub and not any(target.platform.system == "linux" for target in targets):
        raise UsageError("The hub runs only on Linux.", "Add --platform pi or --platform linux.")
    require_folder(folder)
    refuse_inside_material(folder)
    if folder.resolve().is_relative_to(PACKAGE):
        raise UsageError(f"{folder} is inside pilab itself.", "Name another folder.")
    files = _pages_and_course(folder, course, instructor)
    earlier = _earlier_targets(folder)
    with tempfile.TemporaryDirectory(prefix="pilab-") as scratch:
        pilab = pack_pilab(Path(scratch), instructor)
        # An earlier target is downloaded again if this pilab needs what it lacks.
        with_hub = {t: _has_hub(earlier[t]) for t in earlier if not _suit(earlier[t], pilab, t)}
        with_hub |= {target: hub or _has_hub(earlier.get(target, [])) for target in targets}
        sets = []
        for done, target in enumerate(with_hub):
            progress(Step(f"Downloading for {target}", done, len(with_hub)))
            extras = list(extras_for(target, with_hub[target]))
            sets.append(download(pilab, extras, target, Path(scratch)))
        wheels = earlier | {each.target: each.wheels for each in sets}
        files |= {f"wheels/{wheel.name}": wheel for paths in wheels.values() for wheel in paths}
        files[f"wheels/{pilab.name}"] = pilab
        # The lists come last, so that a build that is stopped never lists a wheel that is missing.
        for target, paths in wheels.items():
            listed = _WheelList([wheel.name for wheel in paths])
            files[f"targets/{target.name}.json"] = WHEEL_LIST.as_bytes(listed)
        progress(Step(f"Writing {folder}"))
        fill_folder(folder, "bundle", files)
        if not instructor:
            _refuse_answers_left_in(folder, pilab.name)
        return [_packed(each) for each in sets]


def _pages_and_course(
    folder: Path, course: Path | None, instructor: bool
) -> dict[str, bytes | Path]:
    if instructor and not all((material_root() / page).is_file() for page in INSTRUCTOR_ONLY):
        raise UsageError(
            "This pilab came from a learner's bundle, so it has no quiz or guide to pass on.",
            "Make the instructor's bundle on the machine that made the learner's.",
        )
    if course is None and (folder / "course" / FILE).exists():
        if instructor:
            raise UsageError(
                "The course in this bundle may lack its own quiz and guide.",
                "Name the course's folder again, with --course.",
            )
        course = folder / "course"
    files: dict[str, bytes | Path] = {"install.py": INSTALLER, "README.txt": README.encode()}
    with material_for(course, material_root()) as root:
        files |= {f"site/{name}": page for name, page in site_of(root, instructor).files.items()}
    if course:
        files |= {f"course/{name}": file for name, file in course_files(course, instructor).items()}
    return files


def _earlier_targets(folder: Path) -> dict[Target, list[Path]]:
    """The targets that the bundle serves already, each with its wheels."""
    return {
        target: [folder / "wheels" / Path(name).name for name in WHEEL_LIST.read(path).wheels]
        for path in sorted(folder.glob("targets/*.json"))
        if (target := target_named(path.stem))
    }


def _suit(wheels: list[Path], pilab: Path, target: Target) -> bool:
    """Whether an earlier build's wheels are all there, and are all that this pilab needs."""
    others = [wheel for wheel in wheels if wheel.name != pilab.name]
    is_whole = len(others) < len(wheels) and all(map(zipfile.is_zipfile, others))
    return is_whole and not unmet("pilab", [*others, pilab], target)


def _has_hub(wheels: list[Path]) -> bool:
    return any(wheel.name.startswith("jupyterhub-") for wheel in wheels)


def _refuse_answers_left_in(folder: Path, pilab_wheel: str) -> None:
    """A file that someone else wrote or changed is never removed, and may hold the answers."""
    left = [path for path in folder.glob("wheels/pilab-*.whl") if path.name != pilab_wheel]
    course = folder / "course"
    left += [path for path in files_under(course) if is_instructor_only(path.relative_to(course))]
    left += [folder / "site" / page.with_suffix(".html") for page in INSTRUCTOR_ONLY]
    if names := [str(path) for path in left if path.exists()]:
        raise PilabError(
            "The bundle is made, but learners could read the quiz's answers or the instructor's "
            f"guide in {', '.join(names)}, which pilab did not write or which changed since.",
            "Move that out of the folder before you hand the bundle out.",
        )


def _packed(got: WheelSet) -> Packed:
    megabytes = sum(wheel.stat().st_size for wheel in got.wheels) / MEGABYTE
    left_out = [(EXTRAS | HUB_EXTRA)[extra] for extra in got.left_out]
    return Packed(got.target, len(got.wheels), megabytes, left_out)


def extras_for(target: Target, hub: bool) -> dict[str, str]:
    """The extras of setup.cfg that are wanted, each with the name that people know it by."""
    return EXTRAS | HUB_EXTRA if hub and target.platform.system == "linux" else EXTRAS
