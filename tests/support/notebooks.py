"""Runs notebooks in a real kernel, as Run All does.

python -m tests.support.notebooks NOTEBOOK
"""

import os
import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from pilab.mpi.launch import OPEN_MPI_SETTINGS


def client_for(notebook, folder, **options):
    """Its kernel starts in the folder, and must find the venv and set up MPI by itself."""
    resources = {"metadata": {"path": str(folder)}}
    return NotebookClient(
        notebook, timeout=600, startup_timeout=300, resources=resources, **options
    )


def bare_environment():
    """As for a Jupyter started from a desktop icon: the venv is not on PATH."""
    venv = str(Path(sys.executable).parent)
    path = os.pathsep.join(entry for entry in os.get_exec_path() if entry != venv)
    kept = {name: text for name, text in os.environ.items() if name not in OPEN_MPI_SETTINGS}
    return {**kept, "PATH": path}


def run_all(path):
    """Run the notebook and save it with its output. Raises at the first cell that fails."""
    notebook = nbformat.read(path, 4)
    client_for(notebook, path.parent).execute(env=bare_environment())
    nbformat.write(notebook, path)
    return notebook


def printed(cell):
    """What a saved notebook shows under the cell."""
    return "".join(
        output.get("text")
        or "\n".join(output.get("traceback", []))
        or output.get("data", {}).get("text/plain", "")
        for output in cell.get("outputs", [])
    )


if __name__ == "__main__":
    run_all(Path(sys.argv[1]).resolve())
