"""Says in sentences what a survey of nodes found."""

from dataclasses import dataclass
from typing import Literal

from pilab.base.text import counted
from pilab.measure.nodes.statistics import NodeFindings, least_rounds
from pilab.measure.nodes.survey import Survey


@dataclass(frozen=True)
class NodeRemark:
    """One line of the report, and what kind of news it brings."""

    text: str
    kind: Literal["fault", "sound", "warning", "note"] = "note"


def remarks_on(survey: Survey, found: NodeFindings) -> list[NodeRemark]:
    remarks = []
    for node in found.nodes:
        if node.slow:
            text = f"Slow: {node.name} runs at {node.ratio:.0%} of the others' speed."
            remarks.append(NodeRemark(text, "fault"))
        if node.fading:
            text = f"Fades: {node.name} ended at {node.late_ratio:.0%} of its first speed."
            remarks.append(NodeRemark(text, "fault"))
    remarks += _on_slowness(survey, found)
    notes = []
    if not found.fading_tested:
        least = 3 * least_rounds(len(survey.nodes))
        notes.append(f"To tell whether a node fades takes at least {least} rounds.")
    elif not found.fading:
        notes.append(f"No node faded in {survey.seconds[-1]:.0f} s. Heat can take minutes.")
    if any(node.shared for node in survey.nodes):
        notes.append("Nodes that share a machine's cores took turns.")
    if any(node.paced for node in survey.nodes):
        notes.append("Paced nodes each have a share of a core: these are no Pi's speeds.")
    return remarks + [NodeRemark(note) for note in notes]


def _on_slowness(survey: Survey, found: NodeFindings) -> list[NodeRemark]:
    rounds = counted(len(survey.seconds), "round")
    if len(survey.nodes) == 1:
        return [NodeRemark("One node has no others to be compared with: name some with --hosts.")]
    if found.detectable is None:
        least = least_rounds(len(survey.nodes))
        return [
            NodeRemark(f"With {rounds} no node can be judged: use at least {least}.", "warning")
        ]
    reach = NodeRemark(
        f"These {rounds} could show a node that is {found.detectable:.1%} slow. "
        "For a finer test, add --rounds."
    )
    return [reach] if found.slow else [NodeRemark("No node is consistently slow.", "sound"), reach]
