"""The runner of `__main__`, beside Python itself."""

import py_compile
import sys
import zipapp

import pytest

from pilab.base.processes import run
from pilab.inside.program import run_guarded
from pilab.inside.start import arguments_to_run

pytestmark = pytest.mark.interpreter
SEES = """\
import atexit, pickle, sys
class Own: pass
atexit.register(lambda: print(pickle.dumps(Own())))
print(__name__, globals().get("__file__"), __package__, sys.argv, sys.path[0])
"""


def both_ways(words, folder):
    commands = (words, arguments_to_run(run_guarded, *words))
    return [run([sys.executable, "-S", *each], timeout=60, cwd=folder) for each in commands]


@pytest.mark.parametrize(
    "words",
    [["app/__main__.py"], ["{}/app"], ["{}/app.pyz"], ["-m", "app"], ["-c", SEES]],
    ids=["script", "folder", "zip", "package", "code"],
)
def test_a_program_sees_what_it_sees_under_python_until_it_exits(words, tmp_path):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/__main__.py").write_text(SEES)
    zipapp.create_archive(tmp_path / "app")
    plain, ours = both_ways([*(word.format(tmp_path) for word in words), "-m", "x"], tmp_path)
    assert (ours.stderr, ours.stdout) == ("", plain.stdout) and plain.ok


def test_a_compiled_file_runs(tmp_path):
    (tmp_path / "job.py").write_text("print(__name__)")
    py_compile.compile(tmp_path / "job.py", tmp_path / "job.pyc")
    assert both_ways(["job.pyc"], tmp_path)[1].stdout == "__main__\n"


@pytest.mark.parametrize("source", ["1 / 0", "raise SystemExit('why')", "raise SystemExit(3)", "("])
def test_a_failure_looks_as_it_does_under_python(source, tmp_path):
    (tmp_path / "job.py").write_text(f"{source}\n")
    plain, ours = both_ways(["job.py"], tmp_path)
    assert (ours.returncode, ours.stderr) == (plain.returncode, plain.stderr) and not ours.ok
