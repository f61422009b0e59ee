import json
from pathlib import Path

import pytest

from pilab.base.errors import PilabError, UsageError
from pilab.cli.nodes import command, show
from pilab.measure.nodes import SurveyResult, open_survey, survey_nodes
from pilab.measure.nodes.plot import draw_survey
from pilab.measure.nodes.statistics import judge
from pilab.measure.nodes.survey import Node, Survey
from tests.support.cluster import CUT_LINK, on_cluster

NODES = "pilab nodes --hosts node03,node01,node02"


@pytest.mark.mpi
def test_one_machine_is_measured_and_an_earlier_plot_is_kept(tmp_path, capsys):
    (tmp_path / "nodes.png").write_text("mine")
    command(rounds=2, plot=tmp_path / "nodes.png")
    assert "no others to be compared with" in capsys.readouterr().out
    assert (tmp_path / "nodes.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "nodes.1.png").read_text() == "mine"


def test_a_plot_that_cannot_be_drawn_is_refused_before_the_run(tmp_path):
    with pytest.raises(UsageError, match=r"\.png"):
        command(rounds=10_000, plot=tmp_path / "notes.txt")


def test_temperature_and_clock_are_shown_where_they_were_read(tmp_path, capsys):
    hot = Node("hot", False, [9e6] * 20 + [6e6] * 10, [60.0] * 20 + [84.0] * 10, [1500.0] * 30)
    survey = Survey([hot, Node("vm", False, [9e6] * 30, [None] * 30, [None] * 30)], [*range(30)])
    verdict = judge(survey)
    show(SurveyResult(survey, verdict))
    headings, of_hot, of_vm, _, first_remark, *_ = capsys.readouterr().out.splitlines()
    assert headings.endswith("Peak °C   MHz") and of_hot.endswith("84  1500")
    assert of_vm.endswith("%")
    assert first_remark == "Fades: hot ended at 67% of its first speed."
    draw_survey(survey, verdict, tmp_path / "plot.svg")
    drawn = (tmp_path / "plot.svg").read_text()
    assert all(text in drawn for text in ("Temperature", "Clock", "hot (fades)"))


@pytest.mark.cluster
@pytest.mark.placement
@pytest.mark.parametrize(
    "script",
    ["salloc -N3 pilab nodes", "pilab nodes --hosts node02,node03,head"],
    ids=["slurm", "ssh, with head last"],
)
def test_the_slowed_nodes_speeds_are_filed_under_its_own_name(tmp_path, script):
    options = ["--slow", "node02", "--slow-share", 0.1]
    finished = on_cluster(script + " --json --rounds 5", *options, cwd=tmp_path, timeout=600)
    assert finished.ok, finished.stderr
    result = json.loads(finished.stdout)
    assert min(result["nodes"], key=lambda node: node["speed"])["name"] == "node02"
    assert all(node["shared"] and len(node["speeds"]) == 5 for node in result["nodes"])


@pytest.mark.cluster
def test_nodes_on_machines_of_their_own_work_at_once_unless_told_to_take_turns(tmp_path):
    own = "hostname >/run/id; mount --bind /run/id /proc/sys/kernel/random/boot_id"
    script = f"for turns in '' --take-turns; do {NODES} --rounds 2 --json $turns >out$turns; done"
    on_cluster(script, cwd=tmp_path, faults={"node01": own, "node02": own})
    for name, shared in (("out", False), ("out--take-turns", True)):
        nodes = json.loads((tmp_path / name).read_text())["nodes"]
        assert [node["shared"] for node in nodes] == [shared] * 3


@pytest.mark.cluster
def test_a_node_that_is_down_is_named_with_no_hang(tmp_path):
    finished = on_cluster(NODES, cwd=tmp_path, faults={"node01": CUT_LINK})
    assert finished.returncode == 1
    assert "node01: It is down" in finished.stderr


def test_a_run_that_is_stopped_keeps_its_rounds():
    def press_ctrl_c(step):
        raise KeyboardInterrupt

    result = survey_nodes(rounds=1000, progress=press_ctrl_c)
    assert isinstance(result.stopped, KeyboardInterrupt)
    assert len(result.survey.seconds) == len(result.survey.nodes[0].speeds) == 1


STORED = Path(__file__).with_name("nodes_1.json")  # a real run, with node02 slowed


def test_a_stored_result_opens_whole_and_names_the_same_node():
    stored, again = json.loads(STORED.read_text()), open_survey(STORED).as_json()
    assert again["slow"] == stored["slow"] == ["node02"]
    for old, new in zip(stored["nodes"], again["nodes"], strict=True):
        assert {key: new[key] for key in old} == {
            key: pytest.approx(value) for key, value in old.items()
        }


@pytest.mark.parametrize("change", [{"seconds": [1]}, {"nodes": []}, {"nodes": [{}]}, {"nodes": 3}])
def test_a_damaged_one_is_refused(change, tmp_path):
    (path := tmp_path / "nodes.json").write_text(
        json.dumps(json.loads(STORED.read_text()) | change)
    )
    with pytest.raises(PilabError, match="damaged"):
        open_survey(path)
