"""Prints a profile's tables and sentences."""

from pilab.cli.tables import TableRow, show_table
from pilab.cli.terminal import as_typed, say
from pilab.measure.profile.report.layout import ReportLayout, ReportTable
from pilab.measure.profile.report.page import PAGE_FILE
from pilab.measure.profile.report.summary import Summary


def show_report(summary: Summary) -> None:
    say(f"\n{summary.title}: {summary.duration}\n", "bold")
    for table in ReportLayout(summary).all():
        _show(table)
    for sentence in summary.busy():
        say(sentence, "yellow")
    for sentence in summary.verdict():
        say(sentence)
    for warning in summary.warnings():
        say(warning, "yellow")
    for remark in summary.remarks():
        say(remark, "dim")
    if summary.folder and (page := summary.folder / PAGE_FILE).exists():
        say(f"Open {as_typed(page)} to see more.")


def _show(table: ReportTable) -> None:
    if table.title:
        say(table.title, "bold")
    rows = []
    for row in table.rows:
        rows.append(TableRow(row.cells, "cyan" if row.in_mpi else None))
        if row.below:
            rows.append(TableRow(f"{'':8}{row.below}", "dim"))
    words = range(table.figures, len(table.headings))
    show_table(table.headings, rows, left=words, cut_last=table.headings[-1] == "Source")
    if table.below:
        say(table.below)
    say()
