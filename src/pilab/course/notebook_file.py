"""A notebook's file: writing one, and telling a learner's edits from what Jupyter saves itself."""

import json
from dataclasses import dataclass
from typing import Any

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


@dataclass(frozen=True)
class Cell:
    kind: str  # "markdown" or "code"
    source: str


def notebook_bytes(cells: list[Cell]) -> bytes:
    """The file is written directly, since importing nbformat would slow every `pilab init`.

    Workspaces hold digests of these bytes, so the layout must stay as it is.
    """
    records = []
    for number, cell in enumerate(cells):
        record: dict[str, Any] = {"cell_type": cell.kind, "id": f"cell-{number}", "metadata": {}}
        record["source"] = cell.source.splitlines(keepends=True)
        if cell.kind == "code":
            record |= {"execution_count": None, "outputs": []}
        records.append(record)
    notebook = {"cells": records, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False).encode() + b"\n"


def as_typed(content: bytes) -> bytes:
    """A saved notebook without what Jupyter adds by itself: outputs, metadata and empty cells.

    If nobody changed, added or removed a cell, the result is the very bytes that pilab wrote.
    A file that is no notebook comes back unchanged, and so counts as edited.
    """
    try:
        cells = [
            Cell(cell["cell_type"], "".join(cell["source"]))
            for cell in json.loads(content)["cells"]
        ]
        return notebook_bytes([cell for cell in cells if cell.source.strip()])
    except (ValueError, LookupError, TypeError, RecursionError):
        return content
