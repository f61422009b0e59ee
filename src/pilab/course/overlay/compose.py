"""Lays a course's folder over the stock material, and gives material of the usual layout."""

import errno
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pilab.base.errors import UsageError
from pilab.base.reading import read_text
from pilab.base.storage import write_whole
from pilab.course.document import number_in, read_document
from pilab.course.editions import own_files
from pilab.course.exercises import Exercise, exercise_folders, exercises_in, pristine_files
from pilab.course.lessons import INDEX, lesson_paths, read_lesson
from pilab.course.links import retarget
from pilab.course.material import files_under, is_instructor_only, material_root
from pilab.course.overlay.contents import add_exercise_links, write_index
from pilab.course.overlay.proofreading import proofread, require_packable
from pilab.course.overlay.renaming import (
    NODE,
    page_for_site,
    with_site_directives,
    with_site_nodes,
    within_site_size,
)
from pilab.course.overlay.settings import FILE, CourseSettings, SiteCluster, read_settings

Sources = dict[Path, Path]  # each place within the material, and the file that goes there


@dataclass(frozen=True)
class ComposedCourse:
    root: Path
    settings: CourseSettings
    own: frozenset[Path]  # The course's folder fills these places.
    unused: list[Path]  # These of them belong to a lesson that is not chosen.
    gaps: list[tuple[int, int]]  # See `Route.gaps`.


def course_files(folder: Path, instructor: bool = False) -> dict[str, bytes]:
    """The files for a copy of the course. Only an `instructor` gets its quiz and its guide."""
    sources = {Path(FILE): folder / FILE, **own_files(folder)}
    return {
        str(place): path.read_bytes()
        for place, path in sources.items()
        if instructor or not is_instructor_only(place)
    }


@contextmanager
def composed(folder: Path) -> Iterator[ComposedCourse]:
    """The course as material, in a folder that lasts until the block is left."""
    with tempfile.TemporaryDirectory(prefix="pilab-") as scratch:
        yield compose(folder, Path(scratch).resolve())


@contextmanager
def material_for(course: Path | None, otherwise: Path) -> Iterator[Path]:
    if course is None:
        yield otherwise
    else:
        with composed(course) as made:
            yield made.root


def compose(folder: Path, root: Path) -> ComposedCourse:
    """Fill the empty folder `root` with the material of the course in `folder`."""
    require_packable(folder)
    stock, own = material_root(), own_files(folder)
    lessons = _by_number(lesson_paths(stock), lesson_paths(folder))
    exercises = _by_number(
        [each.folder for each in exercise_folders(stock)],
        [each.folder for each in exercise_folders(folder) if any(files_under(each.folder))],
    )
    settings = read_settings(folder, lessons, exercises)
    # A fault is looked for here, and not in the copies, so that its message names the real file.
    for path in own.values():
        proofread(path)
    sources = pristine_files(stock) | own | _starters(own)
    route = settings.route
    taught = {n: read_lesson(sources[Path("lessons", lessons[n])]) for n in route.lessons}
    tasks = [_exercise_at_source(name, sources) for name in exercises.values()]
    tasks = [task for task in tasks if task.lesson_number in taught]
    for page in [*taught.values(), *(each.task for each in tasks)]:
        _ = page.title, page.minutes
    names = {lesson.path.name for lesson in taught.values()} | {each.name for each in tasks}
    left_out = {p for p in sources if (name := _numbered_part(p)) and name not in names}
    for place in sources.keys() - left_out:
        (root / place).parent.mkdir(parents=True, exist_ok=True)
        _copy(sources[place], root / place)
    _fix_links(root, {root / place for place in left_out}, lessons, own)
    _use_site_names(root, settings.cluster, own)
    (root / "exercises").mkdir(exist_ok=True)
    add_exercise_links(root)
    write_index(root, route, has_welcome=Path(INDEX) in own)
    unused = sorted(left_out & own.keys())
    return ComposedCourse(root, settings, frozenset(own), unused, route.gaps(taught))


def _copy(source: Path, place: Path) -> None:
    if source.suffix == ".sh":  # Bash and Slurm refuse a script with Windows's line ends.
        write_whole(place, read_text(source).encode())
        return
    try:
        shutil.copyfile(source, place)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):  # Python would name the source, or nothing.
            raise OSError(error.errno, error.strerror, str(place)) from error
        raise


def _by_number(stock: list[Path], own: list[Path]) -> dict[int, str]:
    """Names by their number. One of the course's own replaces the stock one of that number."""
    numbers = [number_in(path.name) for path in own]
    if twice := [path.name for path in own if numbers.count(number_in(path.name)) > 1]:
        raise UsageError(f"{' and '.join(twice)} have the same number.", "Renumber one.")
    return {n: path.name for path in [*stock, *own] if (n := number_in(path.name)) is not None}


def _numbered_part(place: Path) -> str | None:
    """The lesson or the exercise that a file is, or is part of."""
    numbered = place.parts[0] in ("exercises", "solutions") or place.match("lessons/*.md")
    return place.parts[1] if numbered and number_in(place.parts[1]) is not None else None


def _exercise_at_source(name: str, sources: Sources) -> Exercise:
    """The exercise in the folder from which its page comes: the course's, or else the stock."""
    page = Path("exercises", name, "README.md")
    if page not in sources:
        raise UsageError(f"The course's {page} is missing.", "It gives the task, and its lesson.")
    return Exercise(sources[page].parent)


def _starters(own: Sources) -> Sources:
    """An instructor keeps one copy of a starter: the file that learners edit."""
    starters = {
        Path("solutions", place.parts[1], "starter.txt"): source
        for place, source in own.items()
        if re.fullmatch(r"exercises/\d+_(\w+)/\1\.(py|sh)", place.as_posix())
    }
    return {place: source for place, source in starters.items() if place not in own}


def _fix_links(root: Path, left_out: set[Path], lessons: dict[int, str], own: Sources) -> None:
    """A link to a lesson that was replaced follows it. One to anything left out becomes text."""
    moved: dict[Path, Path | None] = dict.fromkeys(left_out)
    for path in left_out:
        if path.parent == root / "lessons" and (number := number_in(path.name)) in lessons:
            successor = path.with_name(lessons[number])
            moved[path] = successor if successor.exists() else None
        elif not path.parent.exists():
            moved[path.parent] = None
    # A stock page's link leads to the top of a page that the course has written anew.
    rewritten = {root / place: root / place for place in own if _lacks_stock_headings(place, own)}
    for page in root.rglob("*.md"):
        targets = moved if page.relative_to(root) in own else {**rewritten, **moved}
        write_whole(page, retarget(read_text(page), page, targets).encode())


def _lacks_stock_headings(place: Path, own: Sources) -> bool:
    stock = material_root() / place
    if place.suffix != ".md" or not stock.is_file():
        return False
    before, now = ({h.slug for h in read_document(path).headings} for path in (stock, own[place]))
    return not before <= now


def _use_site_names(root: Path, cluster: SiteCluster, own: Sources) -> None:
    if cluster == SiteCluster():
        return
    pages = list(root.glob("lessons/*.md"))
    scripts, checks = list(root.glob("code/**/*.sh")), []
    for exercise in exercises_in(root):
        if exercise.answer.suffix == ".sh":
            scripts += [exercise.answer, exercise.starter, *exercise.solutions.rglob("*.sh")]
            checks.append(exercise.checks)
        elif exercise.starter.is_file() and NODE.search(read_text(exercise.starter)):
            continue  # These names are made-up data, and its page must go on matching them.
        pages += exercise.folder.glob("*.md")
    for path in filter(Path.exists, [*pages, *scripts, *checks]):
        kept = cluster.nodes if path.relative_to(root) in own else ()
        if path in pages:
            text = page_for_site(read_document(path), cluster, kept)
        else:
            text = with_site_nodes(read_text(path), cluster, kept)
        if path in scripts:
            text = with_site_directives(text, cluster)
        if path.relative_to(root).parts[0] in ("code", "lessons"):  # Checks ask for three nodes.
            text = within_site_size(text, cluster)
        write_whole(path, text.encode())
