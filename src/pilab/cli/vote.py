"""pilab vote"""

import sys
from typing import Annotated

import typer
from rich.markdown import Markdown

from pilab.base.errors import UsageError
from pilab.base.text import counted, printable
from pilab.classroom.polls import PollQuestion
from pilab.classroom.voting import OpenPoll, Voter
from pilab.cli.consoles import console
from pilab.cli.terminal import complain, say
from pilab.cli.updates import current_workspace


def command(
    letters: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LETTER]...", help="One for each question. Default: ask me."),
    ] = None,
) -> None:
    """Answer the question, or the quiz, that your instructor has opened."""
    voter = Voter(current_workspace())
    given = [letter.upper() for letter in "".join(letters or []) if letter.isalnum()]
    if not (poll := voter.poll_to_answer(on_outage) if given else voter.open_poll()):
        raise UsageError("No question is open.", "Try again when your instructor opens one.")
    say(poll.title, "bold")
    if given:
        check_letters(poll, given)
        for question, letter in zip(poll.questions, given, strict=True):
            cast(voter, poll, question, letter)
        return
    is_asking = poll.stage == "voting" and sys.stdin.isatty()
    answered = set(poll.chosen)
    for number, question in enumerate(poll.questions, 1):
        show_question(poll, number, question)
        if is_asking and question.id not in poll.settled and (letter := ask_for_letter(question)):
            cast(voter, poll, question, letter)
            answered.add(question.id)
    if len(poll.questions) > 1:
        say(f"\n{len(answered)} of {len(poll.questions)} answered.")
    if poll.stage != "voting":
        say("Voting has closed.")
    elif not is_asking:
        say(f"To answer: pilab vote {' '.join('LETTER' for _ in poll.questions)}")


def check_letters(poll: OpenPoll, given: list[str]) -> None:
    """Refuse before any letter is sent, so that a slip never leaves half a quiz stored."""
    if len(given) != len(poll.questions):
        raise UsageError(
            f"You gave {counted(len(given), 'letter')} for "
            f"{counted(len(poll.questions), 'question')}.",
            "Give one for each, or run `pilab vote` alone to see them.",
        )
    for number, (question, letter) in enumerate(zip(poll.questions, given, strict=True), 1):
        if letter not in question.options:
            raise UsageError(
                f"Question {number} has no option {letter}, so nothing was sent.",
                f"Choose one of {', '.join(question.options)}.",
            )


def on_outage() -> None:
    complain("The class server does not answer. Trying again for a minute...")


def cast(voter: Voter, poll: OpenPoll, question: PollQuestion, letter: str) -> None:
    if question.id in poll.settled:
        say(f"You chose {poll.chosen[question.id]} earlier, and that stands.")
        return
    voter.vote(poll, question, letter, on_outage)
    say(f"You chose {letter}: {question.options[letter]}", "green")


def show_question(poll: OpenPoll, number: int, question: PollQuestion) -> None:
    options = "\n".join(f"- **{letter}.** {text}" for letter, text in question.options.items())
    say()
    if len(poll.questions) > 1:
        say(f"Question {number} of {len(poll.questions)}", "bold")
    console.print(Markdown(printable(f"{question.text}\n\n{options}\n\n{question.answer}")))
    if chosen := poll.chosen.get(question.id):
        say(f"You chose {chosen}.")


def ask_for_letter(question: PollQuestion) -> str:
    while True:
        prompt = f"Your answer ({', '.join(question.options)}; Enter to skip)"
        letter = str(typer.prompt(prompt, "", show_default=False)).strip(" .").upper()
        if not letter or letter in question.options:
            return letter
