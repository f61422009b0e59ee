"""What `pilab class --serve` prints as it starts."""

import io

import segno

from pilab.classroom.polls import BEFORE
from pilab.classroom.server.served import ServedClass
from pilab.cli.classroom.earlier import NEW_CLASS_ADVICE
from pilab.cli.terminal import paragraph, say


def announce(served: ServedClass, holding: str) -> None:
    """Print the addresses, and last what the folder was `holding`, where it will be seen."""
    say(f"Lessons and slides:  {served.address.shown}/")
    say(f"Progress, no names:  {served.address.shown}/class")
    say(f"Yours alone:         {served.instructor_address}")
    say("\nEach learner joins once:", "bold")
    say(f"    {served.join_command}")
    say(f"\nTo vote from a phone or a browser: {served.join_address}", "bold")
    show_qr_code(served.join_address)
    for sentence in served.address.advice:
        say(sentence)
    record, polls = served.room.record, served.room.polls
    if BEFORE not in polls:
        paragraph(
            "This course has no quiz. If pilab came from a learner's bundle, install one that "
            "was made with `pilab bundle --instructor`."
        )
    elif record.quiz_questions(polls) != polls[BEFORE].questions:
        paragraph(
            "The course's quiz is not the one that this class began. The class keeps the one that "
            "it began, so that its two sittings can be compared.",
            "yellow",
        )
    if holding:
        say(f"{holding}\n{NEW_CLASS_ADVICE}", "yellow")
    say("Serving. Ctrl-C stops it; reports, votes and these addresses outlast a restart.")


def show_qr_code(address: str) -> None:
    """Segno draws the light squares, so the colours are set whatever the terminal's own are."""
    drawing = io.StringIO()
    segno.make_qr(address).terminal(drawing, border=2, compact=True)
    for line in drawing.getvalue().splitlines():
        say(line, "bright_white on black")
