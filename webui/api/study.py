"""Looking into a saved game: where a colour can move, a hint, its replay and its review."""

from flask import Blueprint, Response, jsonify, request

from blocksight.engine.errors import BlocksightError
from blocksight.model.saved import SCHEMA
from blocksight.reading.answer import Answer
from blocksight.webui.services import current_club

blueprint = Blueprint("study", __name__)


@blueprint.get("/games/<game_id>/answer")
def judged(game_id: str) -> Response:
    return jsonify(answer_at(game_id).to_dict())


@blueprint.get("/games/<game_id>/moves")
def moves(game_id: str) -> Response:
    answer = answer_at(game_id)
    return jsonify(schema=SCHEMA, moves=[each.to_dict() for each in answer.moves(_colour(answer))])


@blueprint.get("/games/<game_id>/hint")
def hint(game_id: str) -> Response:
    answer = _with_hints(answer_at(game_id))
    found = answer.hint(_colour(answer))
    return jsonify(schema=SCHEMA, hint=found and found.to_dict())


@blueprint.get("/games/<game_id>/replay")
def replay(game_id: str) -> Response:
    return jsonify(schema=SCHEMA, steps=answer_at(game_id).replay())


@blueprint.get("/games/<game_id>/review")
def review(game_id: str) -> Response:
    answer = answer_at(game_id)
    moments = (answer if answer.finished else _with_hints(answer)).review()
    return jsonify(schema=SCHEMA, moments=[moment.to_dict() for moment in moments])


def answer_at(game_id: str) -> Answer:
    """The game as it stands or, with `?at=N`, after its first N moves."""
    answer = Answer(current_club().store.games.get(game_id).game)
    if "at" not in request.args:
        return answer
    if (count := request.args.get("at", type=int)) is None:
        raise BlocksightError("bad-option", "Give a number of moves, as in ?at=12.")
    return answer.at(count)


def _with_hints(answer: Answer) -> Answer:
    if not answer.played.hints:
        raise BlocksightError("hints-off", "Hints are turned off for this game.")
    return answer


def _colour(answer: Answer) -> str:
    if not (colour := request.args.get("colour") or answer.played.turn.to_move):
        raise BlocksightError("bad-colour", "Name the colour to move, as in ?colour=blue.")
    return colour
