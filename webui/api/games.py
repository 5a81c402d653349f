"""One saved game: making, fetching, correcting and deleting it."""

from dataclasses import asdict, replace
from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, jsonify, request, url_for

from blocksight.answer import Answer
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.export.importing import MAX_PHOTOS
from blocksight.games import Json, Options, game_named
from blocksight.games.fields import bad_field, read_corners
from blocksight.store import ConflictError, GameDocument, Picture, StoredGame
from blocksight.store.document import position_of
from blocksight.store.pictures import picture_of
from blocksight.store.stamps import is_id
from blocksight.vision.photo import MAX_FILE_BYTES
from blocksight.webui.access import accepts_upload, host_only
from blocksight.webui.api.bodies import game_json, game_to_change, json_body, uploaded
from blocksight.webui.api.settings import setting
from blocksight.webui.errors import failure
from blocksight.webui.reader import read_pictures
from blocksight.webui.services import services

EDITABLE = ("position", "options", "players", "title", "played_at", "hints")

blueprint = Blueprint("games", __name__)


@blueprint.app_errorhandler(ConflictError)
def _conflict(error: ConflictError) -> Response:
    return failure(error, current=game_json(error.current))


@blueprint.post("/games")
@accepts_upload(MAX_FILE_BYTES)
def create() -> Response:
    with services().intake.place():
        if request.mimetype == "multipart/form-data":
            return _create_from_upload()
        return _create_from_json(json_body(("game", "photo", "corners", *EDITABLE)))


@blueprint.get("/games/<game_id>")
def fetch(game_id: str) -> Response:
    games = services().store.games
    if request.if_none_match.contains(str(games.revision(game_id))):
        return Response(status=HTTPStatus.NOT_MODIFIED)
    return _answer_with(games.get(game_id))


@blueprint.patch("/games/<game_id>")
def change(game_id: str) -> Response:
    body = json_body(("revision", *EDITABLE))
    game = game_to_change(game_id, body)
    document = GameDocument.from_dict(game.document.to_dict() | body)
    return _answer_with(services().store.games.update(game.id, game.revision, document))


@blueprint.delete("/games/<game_id>")
@host_only
def delete(game_id: str) -> Response:
    services().store.games.delete(game_id)
    return Response(status=HTTPStatus.NO_CONTENT)


@blueprint.post("/games/<game_id>/restore")
@host_only
def restore(game_id: str) -> Response:
    services().store.games.restore(game_id)
    return _answer_with(services().store.games.get(game_id))


@blueprint.post("/games/<game_id>/reread")
def reread(game_id: str) -> Response:
    body = json_body(("revision", "corners"))
    game = game_to_change(game_id, body)
    with services().intake.place():
        answer = read_pictures(pictures_of(game)[:1], game.document.game, read_corners(body))
    return _save_reading(game, answer)


@blueprint.post("/games/<game_id>/photos")
@accepts_upload(MAX_FILE_BYTES)
def add_photo(game_id: str) -> Response:
    with services().intake.place():
        upload = uploaded("photo")
        game = game_to_change(game_id, request.form)
        if len(game.photos) >= MAX_PHOTOS:
            raise BlocksightError(
                "too-many-photos",
                f"A game holds at most {MAX_PHOTOS} photos. Correct the remaining cells by touch.",
            )
        earlier = pictures_of(game)
        added = services().intake.decode(upload.stream, picture_of)
        answer = read_pictures([*earlier, added], game.document.game)
    return _save_reading(game, answer, added)


def pictures_of(game: StoredGame) -> list[Picture]:
    if not game.photos:
        raise BlocksightError("no-photo", "This game was entered without a photo.")
    return [services().store.photos.get(photo.id) for photo in game.photos]


def _create_from_upload() -> Response:
    store = services().store
    picture = services().intake.decode(uploaded("photo").stream, picture_of)
    try:
        answer = read_pictures([picture], request.form.get("game") or setting("game"))
    except NoBoardError as error:
        # Kept for placing corners on: the browser may be unable to show the original.
        store.photos.erase_abandoned()
        return failure(error, photo=asdict(store.photos.add(picture)))
    document = GameDocument.of_answer(answer, Options(setting("scoring")))
    return _created(store.games.add(document, [picture]))


def _create_from_json(body: Json) -> Response:
    store, photo_id = services().store, body.get("photo")
    game, corners = game_named(body.get("game", "")), read_corners(body)
    if photo_id is not None and not is_id(photo_id):
        raise bad_field("photo", "the id of a photo")
    pictures = [store.photos.get(photo_id)] if photo_id else []
    position = game.empty()
    if pictures and "position" not in body:
        position = position_of(read_pictures(pictures, game.name, corners))
    defaults: dict[str, Any] = {"position": position, "options": {"scoring": setting("scoring")}}
    return _created(store.games.add(GameDocument.from_dict({**defaults, **body}), pictures))


def _save_reading(game: StoredGame, answer: Answer, *added: Picture) -> Response:
    document = replace(game.document, position=position_of(answer))
    return _answer_with(services().store.games.update(game.id, game.revision, document, added))


def _created(game: StoredGame) -> Response:
    response = _answer_with(game)
    response.status_code = HTTPStatus.CREATED
    response.location = url_for("games.fetch", game_id=game.id)
    return response


def _answer_with(game: StoredGame) -> Response:
    response = jsonify(game_json(game))
    response.set_etag(str(game.revision))
    return response
