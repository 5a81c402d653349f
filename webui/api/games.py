"""One saved game: making, fetching, correcting, restoring and deleting it."""

from dataclasses import asdict, replace
from http import HTTPStatus

from flask import Blueprint, Response, jsonify, request, url_for

from blocksight.club.adding import read_file
from blocksight.club.pictures import picture_of
from blocksight.club.store import Cause, ConflictError, StoredGame
from blocksight.engine.errors import NoBoardError
from blocksight.engine.fields import Field
from blocksight.engine.options import Options
from blocksight.games import files_of, game_named
from blocksight.games.protocol import PhotoRequest
from blocksight.model.game import Game
from blocksight.model.rules import Json
from blocksight.model.saved import SCHEMA, corners_from, edited
from blocksight.model.stamps import is_id
from blocksight.reading.photos import answer_of, load_views, read
from blocksight.vision.photo import MAX_FILE_BYTES
from blocksight.webui.access import accepts_upload, host_only
from blocksight.webui.api.bodies import (
    AGREED_FIELDS,
    agreed_in,
    answer_with,
    form_fields,
    game_json,
    game_to_change,
    json_body,
    json_field,
    uploaded,
)
from blocksight.webui.api.settings import chosen_profile, setting
from blocksight.webui.errors import failure
from blocksight.webui.services import services

EDITABLE = ("position", "options", "players", "title", "played_at", "hints", "final")

blueprint = Blueprint("games", __name__)


@blueprint.app_errorhandler(ConflictError)
def _conflict(error: ConflictError) -> Response:
    return failure(error, current=game_json(error.current))


@blueprint.post("/games")
@accepts_upload(MAX_FILE_BYTES)
def create() -> Response:
    if request.mimetype == "multipart/form-data":
        return _create_from_upload()
    return _create_from_json(json_body(("game", "photo", "corners", *EDITABLE)))


@blueprint.get("/games/<game_id>")
def fetch(game_id: str) -> Response:
    games = services().store.games
    if request.if_none_match.contains(str(games.revision(game_id))):
        return Response(status=HTTPStatus.NOT_MODIFIED)
    return answer_with(games.get(game_id))


@blueprint.patch("/games/<game_id>")
def change(game_id: str) -> Response:
    body = json_body(("revision", *EDITABLE))
    stored = game_to_change(game_id, body)
    return answer_with(services().store.games.update(stored, edited(stored.game, body), Cause.EDIT))


@blueprint.post("/games/<game_id>/preview")
def preview(game_id: str) -> Response:
    """The game as it would be after a change. Nothing is saved."""
    stored = services().store.games.get(game_id)
    return jsonify(game_json(replace(stored, game=edited(stored.game, json_body(EDITABLE)))))


@blueprint.get("/games/<game_id>/revisions")
def revisions(game_id: str) -> Response:
    services().store.games.revision(game_id)
    return jsonify(schema=SCHEMA, revisions=services().store.revisions.listed(game_id))


@blueprint.post("/games/<game_id>/revisions/<int:number>/restore")
def restore_revision(game_id: str, number: int) -> Response:
    """With `?revision=`, only if the game is still at that one."""
    store = services().store
    with store.database.writing():
        is_guarded = "revision" in request.args
        stored = game_to_change(game_id, request.args) if is_guarded else store.games.get(game_id)
        earlier = store.revisions.get(game_id, number)
        restored = store.games.update(stored, earlier.game, Cause.RESTORE, earlier.photos)
    return answer_with(restored)


@blueprint.delete("/games/<game_id>")
@host_only
def delete(game_id: str) -> Response:
    services().store.games.delete(game_id)
    return Response(status=HTTPStatus.NO_CONTENT)


@blueprint.post("/games/<game_id>/restore")
@host_only
def restore(game_id: str) -> Response:
    services().store.games.restore(game_id)
    return answer_with(services().store.games.get(game_id))


def _create_from_upload() -> Response:
    store, queue, upload = services().store, services().queue, uploaded("photo")
    fields = form_fields(("game", *AGREED_FIELDS, "players", "title", "played_at", "once"))
    agreed, choice = agreed_in(fields), fields.get("game") or setting("game")
    agreed["scoring"] = agreed["scoring"] or setting("scoring")
    asked = PhotoRequest(chosen_profile())
    details = {key: fields[key] for key in ("title", "played_at") if fields.get(key)}
    if fields.get("players"):
        details["players"] = json_field(fields, "players")
    try:
        addition = queue.decode(
            upload.stream,
            lambda data: read_file(data, upload.filename or "", choice, asked, agreed),
        )
    except NoBoardError as error:
        # Kept for placing corners on: the browser may be unable to show the original.
        upload.stream.seek(0)
        picture = queue.decode(upload.stream, lambda data: picture_of(load_views([data]).photos[0]))
        store.photos.erase_abandoned()
        return failure(error, photo=asdict(store.photos.add(picture)))
    addition = replace(addition, game=edited(addition.game, details))
    if fields.get("once") != "true":
        return _created(addition.keep(store))
    stored, is_new = addition.keep_once(store, {})
    return _created(stored) if is_new else answer_with(stored, already_here=True)


def _create_from_json(body: Json) -> Response:
    store, photo_id, profile = services().store, body.get("photo"), chosen_profile()
    kind, corners = game_named(body.get("game", "")), corners_from(Field(dict(body))["corners"])
    if photo_id is not None and not is_id(photo_id):
        Field(photo_id, "photo").refuse("the id of a photo")
    game, changes = Game(kind, kind.empty(), Options(setting("scoring"))), dict(body)
    if isinstance(position := body.get("position"), dict):
        game = replace(game, record=kind.record_from(Field(position, "position")))
    elif photo_id:
        jpeg = store.photos.get(photo_id).jpeg
        asked = PhotoRequest(profile, corners=corners)
        reading = services().queue.run(lambda: read(load_views([jpeg]), kind.name, asked))
        game = replace(answer_of(reading, {}).played, options=game.options)
    game = edited(game, changes)
    if kind.name in profile.sets and not kind.rules.pieces(game.record):
        game = game.with_record(files_of(kind.name).with_set(game.record, profile.sets[kind.name]))
    with store.database.writing():
        pictures = [store.photos.take_waiting(photo_id)] if photo_id else []
        return _created(store.games.add(game, pictures))


def _created(stored: StoredGame) -> Response:
    response = answer_with(stored)
    response.status_code = HTTPStatus.CREATED
    response.location = url_for("games.fetch", game_id=stored.id)
    return response
