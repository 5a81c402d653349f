"""Looking into a saved game: where a colour can move, a hint, and the game move by move."""

from flask import Blueprint, Response, jsonify, request

from blocksight.answer import SCHEMA
from blocksight.engine.errors import BlocksightError
from blocksight.games import game_named
from blocksight.referee.protocol import followers_for
from blocksight.store import GameDocument
from blocksight.webui.services import services

blueprint = Blueprint("study", __name__)


@blueprint.get("/games/<game_id>/moves")
def moves(game_id: str) -> Response:
    document = _document(game_id)
    placements = game_named(document.game).moves(document.position, _colour())
    return jsonify(schema=SCHEMA, moves=[placement.to_dict() for placement in placements])


@blueprint.get("/games/<game_id>/hint")
def hint(game_id: str) -> Response:
    document = _document(game_id)
    if not document.hints:
        raise BlocksightError("hints-off", "Hints are turned off for this game.")
    found = game_named(document.game).hint(document.position, _colour(), document.options)
    return jsonify(schema=SCHEMA, hint=found and found.to_dict())


@blueprint.get("/games/<game_id>/replay")
def replay(game_id: str) -> Response:
    document = _document(game_id)
    if document.record is None:
        raise BlocksightError("no-record", "The moves of this game are not known, only its board.")
    steps = followers_for(document.game)[0].replay(document.game, document.record)
    return jsonify(schema=SCHEMA, steps=steps)


def _document(game_id: str) -> GameDocument:
    return services().store.games.get(game_id).document


def _colour() -> str:
    if not (colour := request.args.get("colour")):
        raise BlocksightError("bad-colour", "Name the colour to move, as in ?colour=blue.")
    return colour
