"""What the join code allows: getting the course, sending a report, voting and raising a hand."""

import os
import secrets
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

from flask import Blueprint, Response, abort, g, jsonify, make_response, request, send_file
from werkzeug.security import safe_join

from pilab.base.errors import PilabError, UsageError
from pilab.base.records import typed
from pilab.classroom.client import SECRET_HEADER
from pilab.classroom.keys import learner_id
from pilab.classroom.people import Person, checked_name, checked_seat
from pilab.classroom.reports import REPORT, Report
from pilab.classroom.rounds import RoomRecord
from pilab.classroom.server.limits import MAX_LEARNERS, SENDS_A_MINUTE, RateLimit
from pilab.classroom.server.served import COOKIE_SECONDS, ServedClass, matches
from pilab.classroom.voting import OpenPoll

COOKIE = "pilab-learner"
SHORTEST_SECRET = 16


@dataclass(frozen=True)
class VoteRequest:
    """A workspace sends the `person` with each request, and a browser as it is typed."""

    round: int
    question: str
    letter: str
    late: bool = False
    person: Person | None = None


@dataclass(frozen=True)
class HandRequest:
    hand: Literal["up", "down"]
    person: Person | None = None


def learner_routes(served: ServedClass) -> Blueprint:
    routes = Blueprint("learner", __name__, url_prefix="/join/<code>")
    sends = RateLimit(SENDS_A_MINUTE, "reports, votes and hands from one learner")
    room = served.room

    def introduce(person: Person) -> None:
        name = checked_name(person.name) if person.name.strip() else ""
        room.introduce(g.learner, Person(name, checked_seat(person.seat)))

    @routes.before_request
    def admit() -> None:
        assert request.view_args
        if not matches(request.view_args.pop("code").lower(), served.keys.join_code):
            abort(
                403,
                "That join code is wrong, or is from an earlier class. "
                "Join again, with the address on your instructor's screen.",
            )
        secret = request.headers.get(SECRET_HEADER) or request.cookies.get(COOKIE, "")
        if request.method == "POST":
            if len(secret) < SHORTEST_SECRET:
                abort(403, "This browser has not joined. Allow cookies, and reload the page.")
            sends.count(learner_id(secret))
        g.secret = secret or secrets.token_hex(16)
        g.learner = learner_id(g.secret)

    @routes.get("", strict_slashes=False)
    def page() -> Response:
        person = room.record.people.get(g.learner, Person())
        response = make_response(served.page("vote.html", voter=g.learner, person=person))
        response.set_cookie(
            COOKIE, g.secret, COOKIE_SECONDS, path="/join", httponly=True, samesite="Lax"
        )
        return response

    @routes.get("/edition")
    def edition() -> Response:
        return jsonify(edition=served.handout.edition())

    @routes.get("/has/<path:page>")
    def has(page: str) -> Response:
        """Whether the site has this page as it is now. The site is built once, at the start."""
        exists = os.path.isfile(safe_join(str(served.site), page) or "")
        return jsonify(has=exists and not served.handout.is_corrected)

    @routes.get("/course.zip")
    def course() -> Response:
        file = served.handout.open()
        response = send_file(file, "application/zip")
        response.content_length = os.fstat(file.fileno()).st_size
        return response

    @routes.post("/report")
    def report() -> Response:
        sent = REPORT.from_fields(request.get_json(), "The report")
        _store_report(served.folder, g.learner, sent)
        return jsonify({})

    @routes.get("/poll")
    def poll() -> Response:
        seen = _as_seen_by(g.learner, room.record)
        if request.args.get("waited", 0.0, float) > room.seconds_open:
            raise UsageError(
                "A question was opened after you typed your vote, so the vote was not counted.",
                "Run `pilab vote` alone to see it.",
            )
        return jsonify(asdict(seen)) if seen else jsonify(questions=[])

    @routes.post("/person")
    def person() -> Response:
        introduce(typed(request.get_json(), Person, "The request"))
        return jsonify({})

    @routes.post("/vote")
    def vote() -> Response:
        sent = typed(request.get_json(), VoteRequest, "The request")
        if sent.person:
            introduce(sent.person)
        room.vote(g.learner, sent.round, sent.question, sent.letter, sent.late)
        return jsonify({})

    @routes.post("/hand")
    def hand() -> Response:
        sent = typed(request.get_json(), HandRequest, "The request")
        if sent.person:
            introduce(sent.person)
        elif sent.hand == "up" and not room.record.people.get(g.learner, Person()).seat:
            raise UsageError("Your instructor needs to find you.", "Type your seat first.")
        if sent.hand == "up":
            room.raise_hand(g.learner)
        else:
            room.lower_hand(g.learner)
        return jsonify(waiting=len(room.record.hands))

    return routes


def _as_seen_by(voter: str, record: RoomRecord) -> OpenPoll | None:
    if record.open_number is None:
        return None
    shown = record.rounds[record.open_number]
    questions = shown.questions
    if record.stage != "answer":
        questions = [replace(each, right="", answer="") for each in questions]
    settled = [each.id for each in questions if shown.is_settled(each.id, voter)]
    chosen = shown.letters_of(voter)
    return OpenPoll(record.open_number, shown.title, record.stage, questions, chosen, settled)


def _store_report(folder: Path, learner: str, report: Report) -> None:
    """Write the same file as a learner's own copy into the shared folder would leave."""
    path = folder / f"{learner}.json"
    if not path.exists() and sum(1 for _ in folder.glob("[!.]*.json")) >= MAX_LEARNERS:
        raise PilabError(f"This class has {MAX_LEARNERS} learners already.", "Tell the instructor.")
    name, seat = checked_name(report.name), checked_seat(report.seat)
    REPORT.write(path, replace(report, name=name, seat=seat))
