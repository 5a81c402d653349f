"""The lists of games and of deleted games, and their photos."""

from http import HTTPStatus

from flask import Blueprint, Response, jsonify, request

from blocksight.engine.errors import BlocksightError
from blocksight.model.saved import SCHEMA
from blocksight.webui.access import for_guests, for_strangers, host_only
from blocksight.webui.services import current_club, current_keys

PAGE_LENGTH = 25
MAX_PAGE_LENGTH = 200
# A photo never changes under its id.
_KEEP_IN_BROWSER = {"Cache-Control": "private, max-age=86400, immutable"}

blueprint = Blueprint("history", __name__)


@blueprint.get("/games")
@for_strangers
def games() -> Response:
    count = request.args.get("limit", type=int) if "limit" in request.args else PAGE_LENGTH
    if count is None or not 1 <= count <= MAX_PAGE_LENGTH:
        raise BlocksightError("bad-option", f"The limit must be from 1 to {MAX_PAGE_LENGTH}.")
    summaries, older = current_club().store.games.page(count, request.args.get("before"))
    return jsonify(schema=SCHEMA, games=summaries, older=older)


@blueprint.get("/deleted")
@host_only
def deleted() -> Response:
    return jsonify(schema=SCHEMA, games=current_club().store.games.deleted())


@blueprint.delete("/deleted/<game_id>")
@host_only
def erase(game_id: str) -> Response:
    current_club().erase(game_id)
    current_keys().end_share(game_id)
    return Response(status=HTTPStatus.NO_CONTENT)


@blueprint.get("/photos/<photo_id>.jpg")
@for_guests
def photo(photo_id: str) -> Response:
    return _jpeg(current_club().store.photos.get(photo_id).jpeg)


@blueprint.get("/photos/<photo_id>/thumbnail.jpg")
@for_guests
def thumbnail(photo_id: str) -> Response:
    return _jpeg(current_club().store.photos.thumbnail(photo_id))


def _jpeg(content: bytes) -> Response:
    return Response(content, mimetype="image/jpeg", headers=_KEEP_IN_BROWSER)
