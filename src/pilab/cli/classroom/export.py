"""Writes the files that `pilab class` is asked for."""

from pathlib import Path

from pilab.base.storage import replace_file
from pilab.base.text import counted
from pilab.classroom.exports import Table, as_csv, gradebook_of, write_page
from pilab.classroom.polls import polls_in
from pilab.classroom.reports import ClassView
from pilab.classroom.results import quiz_table, votes_table
from pilab.classroom.rounds import RoomRecord
from pilab.cli.terminal import as_typed, complain, say


def export_progress(view: ClassView, page: Path | None, gradebook: Path | None) -> None:
    for note in view.skipped:
        complain(f"Skipped: {note}")
    if page:
        show_written(page, write_page(view, page), counted(len(view.members), "learner"))
    if gradebook:
        write_table(gradebook, gradebook_of(view), "learner")


def export_votes(
    record: RoomRecord, view: ClassView, root: Path, quiz: Path | None, votes: Path | None
) -> None:
    polls = polls_in(root)
    if any(each.ballots and not each.questions for each in record.rounds):
        complain(
            "An earlier pilab stored these votes without their questions, so they are scored "
            "by those of 0.2.0. If the class had a course of its own, give its --course."
        )
    if quiz:
        write_table(quiz, quiz_table(record, polls, view), "row")
    if votes:
        write_table(votes, votes_table(record, polls), "row")


def write_table(path: Path, table: Table, row_name: str) -> None:
    show_written(path, replace_file(path, as_csv(table)), counted(len(table) - 1, row_name))


def show_written(path: Path, copy: Path | None, holding: str) -> None:
    if copy:
        say(f"The earlier {path} is kept as {as_typed(copy)}")
    say(f"Wrote {path}: {holding}.")
