"""What people run: in their own environment, by a command's name, under pytest, in a notebook."""

import json
import sysconfig
import venv
from pathlib import Path

import pytest

from pilab.base.errors import PilabError
from pilab.measure.profile.planning import plan
from pilab.measure.profile.run import run_profile
from tests.support.profiles import BOTH_WAYS, PROGRAMS

pytestmark = pytest.mark.interpreter


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(PROGRAMS))


@pytest.fixture
def environment(tmp_path):
    """It has the package `tool`, with a console script, and nothing else."""
    venv.create(folder := tmp_path / "mine", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    (packages / "tool.py").write_text("import watched\ndef main():\n    watched.rest(0.1)\n")
    command = folder / "bin/tool"
    command.write_text(
        f"#!{folder}/bin/python\nimport sys\nfrom tool import main\nsys.exit(main())"
    )
    command.chmod(0o755)
    return folder


def hot_lines(job):
    summary = run_profile(job, timeout=100)
    assert summary.end.failure == ""
    return {summary.brief(row.code_line): row.source for row in summary.hot_rows}


def test_a_script_runs_in_its_own_environment_which_the_report_names(environment):
    Path("job.py").write_text("import tool\ntool.main()\n")
    summary = run_profile(plan("job.py", [], python="mine"))
    assert summary.end.failure == "" and f"{environment}/bin/python" in " ".join(summary.remarks())
    folded = (summary.folder / "rank-0.folded").read_text()
    assert "job.py:2);main (" in folded and "pilab/inside" not in folded
    for option, package in (("trace", "line_profiler"), ("memory", "memray")):
        with pytest.raises(PilabError, match=f"--{option} needs {package}.* install .*{package}"):
            plan("job.py", [], python="mine", **{option: True})


def test_a_console_script_is_found_by_name_or_path_and_its_package_measured(environment):
    for job in (plan("tool", [], python="mine"), plan("mine/bin/tool", [])):
        assert hot_lines(job)["tool.py:3"] == "watched.rest(0.1)"


def test_an_operator_in_a_commands_own_package_is_charged_to_its_line(environment):
    [tool] = environment.glob("lib/*/site-packages/tool.py")
    tool.write_text(
        "items = [0] * 3_000_000\n"
        "def absent(item):\n"
        "    return item not in items\n"
        "def main():\n"
        "    for _ in range(8):\n"
        "        absent(1)\n"
    )
    assert next(iter(hot_lines(plan("tool", [], python="mine")))) == "tool.py:3"


@pytest.mark.slow
@pytest.mark.parametrize("trace", BOTH_WAYS)
def test_the_lines_of_test_files_are_shown_and_not_those_of_pytest(trace):
    Path("test_it.py").write_text("import watched\ndef test_it():\n    watched.rest(0.5)\n")
    arguments = ["-q", "-p", "no:cacheprovider", "--disable-plugin-autoload"]
    lines = hot_lines(plan("pytest", arguments, module=True, trace=trace))
    assert "test_it.py:3" in lines and all(name.startswith("test_it") for name in lines)


@pytest.mark.parametrize(
    "first",
    [
        "import watched, asyncio\nawait asyncio.sleep(0)",
        pytest.param("import watched\n%env A=1\n!true\ndisplay(1)", marks=pytest.mark.slow),
    ],
)
def test_a_notebook_is_reported_by_cell_and_line(first):
    cells = [("markdown", "# Title"), ("code", first), ("code", "%%time\n\nwatched.rest(0.3)")]
    stored = [{"cell_type": kind, "source": text.splitlines(True)} for kind, text in cells]
    Path("work.ipynb").write_text(json.dumps({"cells": stored}))
    assert hot_lines(plan("work.ipynb", []))["cell 2:3"] == "watched.rest(0.3)"
