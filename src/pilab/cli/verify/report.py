"""Prints what `pilab verify` found."""

import json
import textwrap
from pathlib import Path

from pilab.base.progress import Step
from pilab.base.text import counted, ranks_named
from pilab.cli.terminal import as_typed, note, paragraph, say
from pilab.verify.findings import Finding, ranks_by_line
from pilab.verify.picture.terminal import text_picture
from pilab.verify.run import Verification

MOST_LINES = 8  # of one finding
STYLES = {"error": "bold red", "warning": "bold yellow"}


def announce(step: Step) -> None:
    note(textwrap.fill(step.text, 79))


def show_json(verified: Verification) -> None:
    findings = [
        {
            "kind": finding.kind,
            "severity": finding.severity,
            "message": finding.message,
            "places": [place._asdict() for place in finding.places],
        }
        for finding in verified.findings
    ]
    print(json.dumps({"findings": findings}))
    for remark in verified.notes:
        announce(Step(remark))


def show_report(verified: Verification) -> None:
    if drawing := text_picture(verified.picture):
        say("\n".join(["", *drawing]))
    for number, finding in enumerate(verified.findings, 1):
        say()
        say(
            f"[{number}] {finding.severity.capitalize()}: {finding.title}",
            STYLES[finding.severity],
        )
        _show_finding(finding, verified)
    say()
    for remark in verified.notes:
        paragraph(remark)
    if verified.findings:
        count = sum(finding.severity == "error" for finding in verified.findings)
        say(f"{counted(count, 'error')} and {counted(len(verified.findings) - count, 'warning')}.")
    if verified.kept:
        say(f"The earlier {as_typed(verified.page)} is kept as {as_typed(verified.kept)}")
    say(f"The picture, beside the source: {as_typed(verified.page)}")


def _show_finding(finding: Finding, verified: Verification) -> None:
    lines = list(ranks_by_line(finding).items())
    for (file, line), ranks in lines[:MOST_LINES]:
        say(f"  {as_typed(Path(file))}, line {line}, on {ranks_named(ranks)}:")
        say(f"      {''.join(verified.sources[file][line - 1 : line]).strip()[:150]}")
    if lines[MOST_LINES:]:
        say(f"  and {counted(len(lines) - MOST_LINES, 'more line')}")
    parts = {
        "What happened": finding.happened,
        "Why it matters": finding.matters,
        "Fix": finding.fix,
    }
    for label, text in parts.items():
        start = f"  {label}:".ljust(18)
        say(textwrap.fill(text, 79, initial_indent=start, subsequent_indent=" " * len(start)))
