"""A link that shows one game's result to whoever has it, and nothing else."""

from http import HTTPStatus

from flask import Blueprint, Response, jsonify, render_template, request, url_for

from blocksight.club.club import Club
from blocksight.club.store import StoredGame
from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field
from blocksight.export.formats import content_of
from blocksight.export.report import result_line, side_name
from blocksight.model.saved import SCHEMA
from blocksight.webui.access import for_anyone, for_guests, outside_url
from blocksight.webui.api.bodies import json_body
from blocksight.webui.keys import Share
from blocksight.webui.services import current_club, current_keys, services

api = Blueprint("shares", __name__)
pages = Blueprint("shared", __name__)


@api.get("/games/<game_id>/share")
@for_guests
def fetch(game_id: str) -> Response:
    current_club().store.games.revision(game_id)
    key = current_keys().share_key(game_id)
    share = current_keys().shares().get(key or "")
    url = key and outside_url(url_for("shared.result", key=key))
    return jsonify(schema=SCHEMA, url=url, photo=bool(share and share.with_photo))


@api.post("/games/<game_id>/share")
@for_guests
def begin(game_id: str) -> Response:
    current_club().store.games.revision(game_id)
    body = Field(json_body(("photo",)) if request.content_length else {})
    current_keys().share(Share(game_id, body["photo"].flag()))
    return fetch(game_id)


@api.delete("/games/<game_id>/share")
@for_guests
def end(game_id: str) -> Response:
    current_club().store.games.revision(game_id)
    current_keys().end_share(game_id)
    return Response(status=HTTPStatus.NO_CONTENT)


@pages.get("/shared/<key>")
@for_anyone
def result(key: str) -> str:
    _, stored, with_photo = _shared(key)
    game, verdict = stored.game, stored.game.verdict
    ranked = sorted(zip(verdict.places, verdict.sides, strict=False), key=lambda pair: pair[0])
    # With the revision, so that a chat app does not keep a board that has been corrected.
    board_path = url_for("shared.board", key=key, revision=stored.revision)
    return render_template(
        "club/shared.html",
        game=game,
        headline=result_line(verdict, game.players),
        scores=[(side_name(verdict, side.colours, game.players), side.score) for _, side in ranked],
        url=outside_url(request.path),
        board_url=outside_url(board_path),
        board_path=game.rules.pieces(game.record) and board_path,
        photo_url=with_photo and url_for("shared.photo", key=key),
    )


@pages.get("/shared/<key>/board.png")
@for_anyone
def board(key: str) -> Response:
    game = _shared(key)[1].game
    headers = {"Cross-Origin-Resource-Policy": "cross-origin"}
    picture = services().queue.run(lambda: content_of(game, "png"))
    return Response(picture, None, headers, "image/png")


@pages.get("/shared/<key>/photo.jpg")
@for_anyone
def photo(key: str) -> Response:
    club, stored, with_photo = _shared(key)
    if not with_photo:
        raise BlocksightError("not-found", "This game was shared without its photo.")
    return Response(club.store.photos.get(stored.photos[0].id).jpeg, mimetype="image/jpeg")


def _shared(key: str) -> tuple[Club, StoredGame, bool]:
    """Also whether it has a photo that may be shown."""
    keys = services().clubs.keys_for(key)
    if not (share := keys.shares().get(key)):
        raise BlocksightError("not-found", "This link has been ended. Ask for a new one.")
    club = services().clubs.get(keys.club_id)
    stored = club.store.games.get(share.game_id)
    return club, stored, share.with_photo and bool(stored.photos)
