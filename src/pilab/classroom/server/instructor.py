"""What the instructor's key allows: names, the gradebook, and running the votes."""

from dataclasses import dataclass

import segno
from flask import Blueprint, Response, abort, jsonify, request

from pilab.base.records import typed
from pilab.classroom.exports import as_csv, gradebook_of
from pilab.classroom.results import quiz_table, votes_table
from pilab.classroom.rounds import Stage
from pilab.classroom.server.served import COOKIE_SECONDS, ServedClass, matches


@dataclass(frozen=True)
class ShowRequest:
    poll: str = ""  # With none, the open poll is closed.
    stage: Stage = "voting"


@dataclass(frozen=True)
class LowerRequest:
    voter: str


def instructor_routes(served: ServedClass) -> Blueprint:
    routes = Blueprint("instructor", __name__, url_prefix="/instructor")
    room, key = served.room, served.keys.instructor_key
    # A browser shares cookies between ports, on which two classes may be served.
    cookie = f"pilab-instructor-{served.keys.join_code}"
    qr_code = segno.make_qr(served.join_address).svg_inline(omitsize=True, light="#fff", border=4)

    def has_key() -> bool:
        return matches(request.args.get("key") or request.cookies.get(cookie, ""), key)

    @routes.before_request
    def admit() -> None:
        if not has_key():
            abort(403, "This needs the instructor's key. Open the link that the server printed.")

    @routes.after_request
    def remember(response: Response) -> Response:
        if has_key():
            response.set_cookie(
                cookie, key, COOKIE_SECONDS, path="/instructor", httponly=True, samesite="Strict"
            )
        return response

    @routes.get("", strict_slashes=False)
    def desk() -> str:
        view, hands = served.view(anonymous=False)
        return served.page("desk.html", view=view, hands=hands)

    @routes.get("/class")
    def named_view() -> str:
        return served.progress_page(anonymous=False)

    @routes.get("/projector")
    def projector() -> str:
        _, hands = served.view(anonymous=False)
        return served.page("projector.html", qr_code=qr_code, hands=hands)

    @routes.post("/show")
    def show() -> Response:
        sent = typed(request.get_json(), ShowRequest, "The request")
        if sent.poll:
            room.show(sent.poll, sent.stage)
        else:
            room.close()
        return jsonify({})

    @routes.get("/tally/<poll>")
    def tally(poll: str) -> Response:
        """A slide is on the projector, so it is told the counts only once voting has stopped."""
        record = room.record
        shown = record.open_round
        if not shown or shown.poll != poll or shown.is_quiz:
            return jsonify(stage="closed", voters=0, tally={})
        question = shown.questions[0]
        counts = shown.tally(question.id)
        letters = () if record.stage == "voting" else question.options
        return jsonify(
            stage=record.stage,
            voters=len(shown.voters),
            tally={letter: counts[letter] for letter in letters},
            join=served.join_address,
        )

    @routes.post("/lower")
    def lower() -> Response:
        room.lower_hand(typed(request.get_json(), LowerRequest, "The request").voter)
        return jsonify({})

    @routes.get("/<any(gradebook, quiz, votes):name>.csv")
    def table(name: str) -> Response:
        view, _ = served.view(anonymous=False)
        tables = {
            "gradebook": lambda: gradebook_of(view),
            "quiz": lambda: quiz_table(room.record, room.polls, view),
            "votes": lambda: votes_table(room.record, room.polls),
        }
        return Response(as_csv(tables[name]()), mimetype="text/csv")

    return routes
