import sys
from dataclasses import dataclass

from pilab.base.processes import run
from pilab.cluster.doctor import probe
from pilab.mpi.marked import print_record, records_in
from tests.support.commands import ROOT


@dataclass
class Greeting:
    host: str


@dataclass
class Farewell:
    host: str


def test_records_are_found_by_their_class_among_other_output(capsys):
    print("Welcome, with no line end", end="", flush=True)
    for record in (Greeting("a\nb"), Farewell("c"), Greeting(5), Greeting("d"), Greeting("cut")):
        print_record(record)
    output = capsys.readouterr().out[:-3]
    assert records_in(output, Greeting) == [Greeting("a\nb"), Greeting("d")]
    assert records_in(output, Farewell) == [Farewell("c")]


def test_the_doctors_probe_answers_with_the_standard_library_alone():
    request = '{"folder": ".", "workspace": null, "marker": null, "names": []}'
    command = [sys.executable, "-S", "-m", probe.__name__, request]
    finished = run(command, timeout=60, env={"PYTHONPATH": str(ROOT / "src")})
    [facts] = records_in(finished.stdout, probe.Facts)
    assert "numpy" not in facts.packages and facts.memory > 0
