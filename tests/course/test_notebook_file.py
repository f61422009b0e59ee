"""An autosave is not an edit, and whatever a learner typed is one."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from pilab.course.notebook_file import Cell, as_typed, notebook_bytes
from pilab.course.notebooks import notebook_files
from tests.support.commands import ROOT

OURS = notebook_bytes([Cell("markdown", "# Café\n\nText"), Cell("code", "%%shell\nls")])


def run_and_saved(content, edit=lambda cells: None):
    notebook = nbformat.reads(content.decode(), 4)
    notebook.metadata.language_info.version = "3.11.2"
    for cell in notebook.cells:
        cell.metadata["collapsed"] = True
        if cell.cell_type == "code":
            cell.update(execution_count=1, outputs=[new_output("stream", text="3.14\n")])
    notebook.cells.append(new_code_cell(""))  # Shift-Enter in the last cell adds one.
    edit(notebook.cells)
    return nbformat.writes(notebook).encode()


def test_running_and_saving_edits_none_of_our_notebooks():
    ours = notebook_files(ROOT)
    assert ours and not [name for name in ours if as_typed(run_and_saved(ours[name])) != ours[name]]


@pytest.mark.parametrize(
    "edit",
    [
        lambda cells: cells.append(new_markdown_cell("My note")),
        lambda cells: cells[1].update(source="%%shell\nls -l"),
        lambda cells: cells[0].update(cell_type="raw"),
        lambda cells: cells.pop(0),
        lambda cells: cells.reverse(),
    ],
)
def test_what_a_learner_changed_is_an_edit(edit):
    assert as_typed(run_and_saved(OURS, edit)) != OURS


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff", b'{"cells": [3]}', OURS[:50]])
def test_a_damaged_notebook_is_left_as_it_is(content):
    assert as_typed(content) == content
