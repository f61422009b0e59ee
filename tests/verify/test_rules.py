"""Each rule, on real ranks. The programs hold many cases, since MPI is slow to start."""

import ast
from pathlib import Path

import pytest

from pilab.verify.run import verify

pytestmark = [pytest.mark.mpi, pytest.mark.slow, pytest.mark.interpreter]
PROGRAMS = Path(__file__).with_name("programs")
SOURCE = (PROGRAMS / "mistakes.py").read_text()
MISTAKES = [node for node in ast.parse(SOURCE).body if isinstance(node, ast.FunctionDef)]


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    output = tmp_path_factory.mktemp("pages")
    return verify(str(PROGRAMS / "mistakes.py"), ranks=3, output=output, timeout=120).findings


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda node: node.name)
def test_a_mistake_gets_one_finding_at_its_lines(findings, mistake):
    own = range(mistake.lineno, mistake.end_lineno + 1)
    marked = {line for line in own if SOURCE.split("\n")[line - 1].endswith("# here")}
    found = [each for each in findings if any(place.line in own for place in each.places)]
    assert [f"{each.severity} {each.kind}" for each in found] == [ast.get_docstring(mistake)]
    assert marked and marked <= {place.line for place in found[0].places}


def test_the_call_that_returned_early_is_the_wait(findings):
    lucky = [each.happened.split()[0] for each in findings if each.kind == "send_needs_buffering"]
    assert "wait" in lucky and "isend" not in lucky


def test_correct_programs_get_no_finding(tmp_path, monkeypatch):
    monkeypatch.setattr("pilab.verify.run.choosing_lines", lambda run: ())  # Spare the repeats.
    verified = verify(str(PROGRAMS / "correct.py"), ranks=3, output=tmp_path, timeout=120)
    assert verified.findings == []
    assert len(verified.notes) == 1 and "holds for this run alone" in verified.notes[0]
