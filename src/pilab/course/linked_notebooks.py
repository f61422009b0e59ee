"""Where a notebook's links lead. Every page of Markdown that they reach becomes a notebook too,
because only some of the programs that open notebooks would show Markdown as a page."""

import os
from collections.abc import Sequence
from pathlib import Path

from pilab.course.document import read_document
from pilab.course.exercises import Exercise
from pilab.course.links import relink, retarget
from pilab.course.material import INSTRUCTOR_ONLY


class NotebookLinks:
    def __init__(
        self, folder: Path, lessons: Sequence[Path], exercises: Sequence[Exercise]
    ) -> None:
        """`folder` is where the notebooks go, beside lessons/."""
        self.folder = folder
        self.notebooks = {path: folder / f"{path.stem}.ipynb" for path in lessons}
        self.reached: list[Path] = []  # the other pages, as links to them are met
        named = {path.stem: path for path in lessons}
        # A task is a section of its lesson's notebook.
        self._tasks = {each.page: named[each.lesson] for each in exercises if each.lesson in named}
        self._withheld = dict.fromkeys(folder.parent / page for page in INSTRUCTOR_ONLY)

    def rewrite(self, text: str, page: Path) -> str:
        """Markdown from the page, with links that work from the notebook that holds it."""
        here = self._notebook_of(page)

        def address(target: Path, fragment: str) -> str:
            if self._is_page(target):
                fragment, target = self._anchor(target, fragment), self._notebook_of(target)
            place = "" if target == here and fragment else os.path.relpath(target, here.parent)
            return f"{place}#{fragment}" if fragment else place

        return relink(retarget(text, page, self._withheld), page, address)

    def _is_page(self, path: Path) -> bool:
        is_ours = path.is_relative_to(self.folder.parent) and path not in self._withheld
        return is_ours and path.suffix == ".md" and path.is_file()

    def _notebook_of(self, page: Path) -> Path:
        page = self._tasks.get(page, page)
        if page not in self.notebooks:
            name = page.relative_to(self.folder.parent).with_suffix(".ipynb")
            self.notebooks[page] = self.folder / "pages" / name
            self.reached.append(page)
        return self.notebooks[page]

    def _anchor(self, page: Path, slug: str) -> str:
        """The name that JupyterLab gives a heading: its text, where GitHub makes a slug of it."""
        if not slug and page not in self._tasks:
            return ""
        headings = read_document(page).headings
        # A task's own headings recur in every task, so a link leads to its title.
        found = (each for each in headings if each.slug == slug or page in self._tasks)
        return next((each.title for each in found), slug).replace(" ", "-")
