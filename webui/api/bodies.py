"""Reading requests, and the one form in which a game is answered."""

import json
from collections.abc import Collection
from dataclasses import asdict
from typing import Any

from flask import request
from werkzeug.datastructures import FileStorage

from blocksight.answer import SCHEMA
from blocksight.engine.errors import BlocksightError
from blocksight.games import Json
from blocksight.games.fields import bad_field
from blocksight.store import ConflictError, StoredGame
from blocksight.webui.access import MAX_BODY_BYTES
from blocksight.webui.services import services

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
    if unknown := [key for key in body if key not in allowed_keys]:
        quoted, known = unknown[0][:_MOST_LETTERS_QUOTED], ", ".join(allowed_keys)
        raise BlocksightError("bad-json", f"{quoted!r} is not a key here. Use: {known}.")
    return body


def uploaded(field: str) -> FileStorage:
    """Receives the whole request, so hold a place in the intake first."""
    if field not in request.files:
        raise BlocksightError("no-file", f'Send the file as the multipart field "{field}".')
    return request.files[field]


def game_to_change(game_id: str, body: Json) -> StoredGame:
    """The game, if it is still at the revision that the request was made from."""
    game, revision = services().store.games.get(game_id), str(body.get("revision"))
    if not revision.isdecimal():
        raise bad_field("revision", "the number that came with the game you are changing")
    if revision != str(game.revision):
        raise ConflictError(game)
    return game


def game_json(game: StoredGame) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "id": game.id,
        "revision": game.revision,
        **game.document.to_dict(),
        "photos": [asdict(photo) for photo in game.photos],
        "table": services().store.tables.of_game(game.id),
        "answer": game.document.answer.to_dict(),
    }
