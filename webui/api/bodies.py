"""Reading requests, and the one form in which a game is answered."""

import json
from collections.abc import Collection, Mapping
from dataclasses import asdict
from typing import IO, Any

from flask import Response, jsonify, request
from werkzeug.datastructures import FileStorage

from blocksight.club.store import ConflictError, StoredGame
from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field
from blocksight.engine.log import Turn
from blocksight.model.game import Game
from blocksight.model.pending import turn_at_table
from blocksight.model.rules import Json
from blocksight.model.saved import SCHEMA, game_to_dict
from blocksight.reading.answer import Answer
from blocksight.reading.loading import Agreed
from blocksight.reading.photos import MAX_VIEWS
from blocksight.webui.access import MAX_BODY_BYTES
from blocksight.webui.services import current_club

AGREED_FIELDS = ("scoring", "sides", "single_last", "final", "stand_in")
_MOST_LETTERS_QUOTED = 40


def json_body(allowed_keys: Collection[str]) -> dict[str, Any]:
    """The request's JSON object. An unknown key is refused, as it is most likely a misspelling."""
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise BlocksightError("too-large", f"JSON may be at most {MAX_BODY_BYTES >> 20} MB.")
    try:
        body = json.loads(request.get_data())
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise BlocksightError("bad-json", "The request's body must be a JSON object.")
    return _only(allowed_keys, body, "bad-json")


def form_fields(allowed_keys: Collection[str]) -> dict[str, str]:
    """The text fields beside an upload. An unknown one is refused."""
    return _only(allowed_keys, request.values.to_dict(), "bad-option")


def json_field(fields: Mapping[str, str], key: str) -> Any:
    try:
        return json.loads(fields[key])
    except (ValueError, RecursionError):
        Field(None, key).refuse('JSON, like {"blue": "Ann"}')


def agreed_in(fields: Mapping[str, str]) -> Agreed:
    return Agreed(
        scoring=fields.get("scoring"),
        sides=fields.get("sides"),
        single_last=fields.get("single_last", ""),
        final=Field(fields.get("final", "false"), "final", "bad-option").one_of("true", "false")
        == "true",
        stand_in=fields.get("stand_in"),
    )


def uploaded(field: str) -> FileStorage:
    if field not in request.files:
        raise BlocksightError("no-file", f'Send the file as the multipart field "{field}".')
    return request.files[field]


def uploaded_photos() -> list[IO[bytes]]:
    """The views of one position."""
    files = request.files.getlist("photo") or [uploaded("photo")]
    if len(files) > MAX_VIEWS:
        raise BlocksightError("too-many-photos", f"A game holds at most {MAX_VIEWS} photos.")
    return [file.stream for file in files]


def game_to_change(game_id: str, body: Json) -> StoredGame:
    """The game, if it is still at the revision that the request was made from."""
    stored, revision = current_club().store.games.get(game_id), str(body.get("revision"))
    if not revision.isdecimal():
        Field(None, "revision").refuse("the number that came with the game you are changing")
    if revision != str(stored.revision):
        raise ConflictError(stored)
    return stored


def game_json(stored: StoredGame) -> dict[str, Any]:
    table = current_club().store.tables.of_game(stored.id)
    return {
        "schema": SCHEMA,
        "id": stored.id,
        "revision": stored.revision,
        **game_to_dict(stored.game),
        "final": stored.game.is_final,
        "turn": turn_json(stored.game, turn_at_table(stored.game) if table else stored.game.turn),
        "photos": [asdict(photo) for photo in stored.photos],
        "table": table,
        "seating": len(stored.game.verdict.sides),
        "seatings": sorted({len(sides) for sides in stored.game.seats.seatings}),
        "side_choices": stored.game.seats.seatings,
        "copy_of": current_club().store.games.original_of(stored.id),
        "unsettled": stored.game.why_unsettled,
        "answer": Answer(stored.game).to_dict(),
    }


def turn_json(game: Game, turn: Turn) -> dict[str, Any]:
    verdict = game.verdict
    return {
        **asdict(turn),
        "finished": bool(verdict.finished),
        "single_last": verdict.single_last,
    }


def answer_with(stored: StoredGame, **more: object) -> Response:
    response = jsonify(game_json(stored) | more)
    response.set_etag(str(stored.revision))
    return response


def _only(allowed_keys: Collection[str], given: dict[str, Any], code: str) -> dict[str, Any]:
    if unknown := [key for key in given if key not in allowed_keys]:
        quoted, known = unknown[0][:_MOST_LETTERS_QUOTED], ", ".join(allowed_keys)
        raise BlocksightError(code, f"{quoted!r} is not a key here. Use: {known}.")
    return given
