"""Builds the material into web pages that work from file://, with no network."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from pilab.base.templates import templates_in
from pilab.course.material import INSTRUCTOR_ONLY, files_under, is_instructor_only, material_root
from pilab.course.model import Course
from pilab.publish.output_folder import fill_folder
from pilab.publish.render.markdown import Rendered, Renderer
from pilab.publish.render.pages import CHANGELOG, Contents, contents_of
from pilab.publish.slides.decks import slides_of
from pilab.publish.sources import refuse_inside_material

THEME = Path(__file__).with_name("theme")


@dataclass(frozen=True)
class Site:
    files: dict[str, bytes]
    page_count: int
    deck_count: int
    problems: list[str]  # These are faults of the material, such as links that lead nowhere.


def build_site(root: Path, folder: Path, instructor: bool = False) -> Site:
    """Write the site for the material in `root` into the folder. See `site_of`."""
    refuse_inside_material(folder)
    site = site_of(root, instructor)
    fill_folder(folder, "site", site.files)
    return site


def site_of(root: Path, instructor: bool = False) -> Site:
    """The pages and slides of the material in `root`, by their address.

    The instructor's guide, its notes in the slides and the quiz are left out unless `instructor`.
    """
    root = root.resolve()
    course, withheld = Course(root), _withheld(root, instructor)
    contents = contents_of(course, withheld)
    renderer = Renderer(root, contents.addresses, withheld)
    pages = [renderer.render(page) for page in contents.pages]
    slides = slides_of(course, renderer, contents)
    template = templates_in(THEME).get_template("page.html")
    files = {f"assets/{path.name}": path.read_bytes() for path in files_under(THEME / "assets")}
    files["assets/search-index.js"] = _search_index(pages)
    files |= slides.files
    for each in pages:
        context = _context(each, contents) | {"slides": slides.addresses.get(each.page.address)}
        files[each.page.address] = template.render(context).encode()
        files |= {str(path.relative_to(root)): path.read_bytes() for path in each.attachments}
    return Site(files, len(pages), len(slides.addresses), _problems(root, pages) + slides.problems)


def _withheld(root: Path, instructor: bool) -> list[Path]:
    """The pages that the site does without. A link to one becomes text, and is no fault."""
    places = {*INSTRUCTOR_ONLY, *(path.relative_to(root) for path in files_under(root / "docs"))}
    pages = [root / place for place in places if is_instructor_only(place)]
    withheld = [path for path in pages if not (instructor and path.is_file())]
    # Only a clone has pilab's changelog. In a workspace, a file of that name is the learner's.
    if root != material_root() or not (root / CHANGELOG).is_file():
        withheld.append(root / CHANGELOG)
    return withheld


def _context(rendered: Rendered, contents: Contents) -> dict[str, object]:
    page = rendered.page
    chapter = next((pages for pages in contents.chapters.values() if page in pages), [page])
    neighbours = [None, *chapter, None]
    return {
        "page": page,
        "body": rendered.html,
        "sections": [heading for heading in page.document.headings if heading.level == 2],
        "chapters": contents.chapters,
        "before": neighbours[chapter.index(page)],
        "after": neighbours[chapter.index(page) + 2],
        "top": "../" * page.address.count("/"),
    }


def _search_index(pages: list[Rendered]) -> bytes:
    """The index is a script and not JSON, because a page opened from file:// may not fetch."""
    entries = [
        asdict(found) | {"address": each.page.address, "page": each.page.title}
        for each in pages
        if each.page.searched
        for found in each.findables
    ]
    return f"window.searchIndex = {json.dumps(entries)};\n".encode()


def _problems(root: Path, pages: list[Rendered]) -> list[str]:
    anchors = {
        each.page.address: {heading.slug for heading in each.page.document.headings}
        for each in pages
    }
    listings = {each.page.address for each in pages if each.page.listing}
    problems = []
    for each in pages:
        found = list(each.problems)
        for link in each.links:
            address, _, fragment = link.partition("#")
            if fragment and address not in listings and fragment not in anchors.get(address, ()):
                found.append(f"{address} has no heading #{fragment}")
        if 'class="bad-maths"' in each.html:
            found.append(r"some maths is not valid LaTeX. Write a plain dollar sign as \$")
        problems += [f"{each.page.source.relative_to(root)}: {problem}" for problem in found]
    return problems
