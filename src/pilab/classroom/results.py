"""What the votes and the quiz show, as tables for a spreadsheet."""

from collections import Counter

from pilab.classroom.exports import Table
from pilab.classroom.polls import SITTINGS, Poll
from pilab.classroom.reports import ClassView
from pilab.classroom.rounds import RoomRecord, Round


def votes_table(record: RoomRecord, polls: dict[str, Poll]) -> Table:
    """A row for each question in each round that got a vote, in the order of asking."""
    rounds = [(each, each.questions_or_those_in(polls)) for each in record.rounds if each.ballots]
    letters = sorted(
        {
            letter
            for each, questions in rounds
            for question in questions
            for letter in [*question.options, *each.tally(question.id)]
        }
    )
    rows: Table = [["poll", "id", "question", "right", "votes", "% right", *letters, "round"]]
    times_asked: Counter[str] = Counter()
    for each, questions in rounds:
        times_asked[each.poll] += 1
        title = each.title or (polls[each.poll].title if each.poll in polls else each.poll)
        for question in questions:
            if tally := each.tally(question.id):
                text = " ".join(question.text.split())
                share = round(100 * tally[question.right] / tally.total())
                offered = {*question.options, *tally}
                counts = [tally[letter] if letter in offered else None for letter in letters]
                about = [title, f"Q {question.id}", text, question.right]
                totals = [tally.total(), share if question.right else None]
                rows.append([*about, *totals, *counts, times_asked[each.poll]])
    return rows


def quiz_table(record: RoomRecord, polls: dict[str, Poll], view: ClassView) -> Table:
    """A row for each learner: right answers before and after, the gain, and every choice.

    Only a learner who finished both sittings has a gain.
    """
    sittings = [record.last_round_of(name) or Round(name, "", []) for name in SITTINGS]
    questions = record.quiz_questions(polls)
    choices = [f"{name} {each.id} ({each.right})" for name in SITTINGS for each in questions]
    rows: Table = [["name", "before", "after", "gain", "out of", "seat", "note", *choices]]
    for voters in _voters_by_learner(sittings, view):
        given = [_letters_of(each, voters) for each in sittings]
        if not any(given):
            continue
        before, after = (
            sum(letters.get(each.id) == each.right for each in questions) if letters else None
            for letters in given
        )
        unfinished = [
            f"{name}: {len(letters)} of {len(questions)} answered"
            for name, letters in zip(SITTINGS, given, strict=True)
            if 0 < len(letters) < len(questions)
        ]
        gain = None if before is None or after is None or unfinished else after - before
        person = view.people[voters[0]]
        chosen = [letters.get(each.id) for letters in given for each in questions]
        scores = [before, after, gain, len(questions)]
        rows.append([person.name, *scores, person.seat, "; ".join(unfinished), *chosen])
    return rows


def _voters_by_learner(sittings: list[Round], view: ClassView) -> list[list[str]]:
    """One name in one seat is one learner, though their phone and workspace have an id each.

    Two workspaces in one sitting are two learners, such as namesakes in one row.
    """
    members = {member.id for member in view.members}
    workspaces = [each.voters & members for each in sittings]
    learners = []
    for alike in view.alike:
        are_several = any(len(each.intersection(alike)) > 1 for each in workspaces)
        learners += [[voter] for voter in alike] if are_several else [alike]
    return learners


def _letters_of(sitting: Round, voters: list[str]) -> dict[str, str]:
    """One learner's letters. Of two for one question, the one that was first stored stands."""
    letters: dict[str, str] = {}
    for question, ballots in sitting.ballots.items():
        if given := [letter for voter, letter in ballots.items() if voter in voters]:
            letters[question] = given[0]
    return letters
