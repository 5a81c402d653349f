"""One saved game: making, fetching, correcting, restoring and deleting it."""

from dataclasses import asdict, replace
from datetime import datetime
from http import HTTPStatus

from flask import Blueprint, Response, jsonify, request, url_for

from blocksight.club.adding import Upload, entered
from blocksight.club.store import ConflictError, DeletedError, StoredGame
from blocksight.engine.errors import NoBoardError
from blocksight.engine.fields import Field
from blocksight.model.saved import EDITABLE, SCHEMA, edited, time_from
from blocksight.model.stamps import is_fingerprint
from blocksight.vision.photo import MAX_FILE_BYTES
from blocksight.webui.access import (
    accepts_upload,
    for_guests,
    for_strangers,
    founds_club,
    host_only,
)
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
    uploaded_photos,
)
from blocksight.webui.api.room import own_place
from blocksight.webui.errors import failure
from blocksight.webui.services import current_club, services

_TEXT_FIELDS = ("title", "place", "played_at")
_UPLOAD_FIELDS = ("game", "players", "seating", "fingerprint", "taken_at", "film", "after", "once")
_ENTERED = ("game", "photo", "corners", *EDITABLE)

blueprint = Blueprint("games", __name__)


@blueprint.app_errorhandler(ConflictError)
def _conflict(error: ConflictError) -> Response:
    return failure(error, current=game_json(error.current))


@blueprint.app_errorhandler(DeletedError)
def _deleted(error: DeletedError) -> Response:
    return failure(error, id=error.game_id)


@blueprint.post("/games")
@accepts_upload(MAX_FILE_BYTES)
@founds_club
def create() -> Response:
    if request.mimetype == "multipart/form-data":
        return _create_from_upload()
    club, keys = current_club(), own_place() | json_body(_ENTERED)
    return _created(
        services().queue.run(lambda: club.enter(keys)) if keys.get("photo") else club.enter(keys)
    )


@blueprint.post("/games/preview")
@for_strangers
def preview_new() -> Response:
    """The game that `create` would make of this JSON. Nothing is saved."""
    club, keys = current_club(), json_body(("game", *EDITABLE))
    game = entered(club.store, club.settings, keys).dated()
    return jsonify(game_json(StoredGame("", 0, game, ())) | {"id": None})


@blueprint.get("/games/<game_id>")
@for_guests
def fetch(game_id: str) -> Response:
    games = current_club().store.games
    if request.if_none_match.contains(str(games.revision(game_id))):
        return Response(status=HTTPStatus.NOT_MODIFIED)
    return answer_with(games.get(game_id))


@blueprint.patch("/games/<game_id>")
@for_guests
def change(game_id: str) -> Response:
    body = json_body(("revision", *EDITABLE))
    return answer_with(current_club().change(game_to_change(game_id, body), body))


@blueprint.post("/games/<game_id>/preview")
@for_guests
def preview(game_id: str) -> Response:
    """The game as it would be after a change. Nothing is saved."""
    stored = current_club().store.games.get(game_id)
    return jsonify(game_json(replace(stored, game=edited(stored.game, json_body(EDITABLE)))))


@blueprint.get("/games/<game_id>/revisions")
@for_guests
def revisions(game_id: str) -> Response:
    current_club().store.games.revision(game_id)
    return jsonify(schema=SCHEMA, revisions=current_club().store.revisions.listed(game_id))


@blueprint.post("/games/<game_id>/revisions/<int:number>/restore")
@for_guests
def restore_revision(game_id: str, number: int) -> Response:
    """With `?revision=`, only if the game is still at that one."""
    club, is_guarded = current_club(), "revision" in request.args
    stored = game_to_change(game_id, request.args) if is_guarded else club.store.games.get(game_id)
    return answer_with(club.go_back(stored, number))


@blueprint.delete("/games/<game_id>")
@host_only
def delete(game_id: str) -> Response:
    current_club().store.games.delete(game_id)
    return Response(status=HTTPStatus.NO_CONTENT)


@blueprint.post("/games/<game_id>/restore")
@host_only
def restore(game_id: str) -> Response:
    current_club().store.games.restore(game_id)
    return answer_with(current_club().store.games.get(game_id))


def _create_from_upload() -> Response:
    club, queue, streams = current_club(), services().queue, uploaded_photos()
    fields = form_fields((*_UPLOAD_FIELDS, *AGREED_FIELDS, *_TEXT_FIELDS))
    upload, after = _upload(fields), fields.get("after")
    try:
        stored, is_new, is_another_view = queue.decode_all(
            streams, lambda files: club.keep(replace(upload, sources=files), after)
        )
    except NoBoardError as error:  # the browser may be unable to show the original
        streams[0].seek(0)
        return failure(error, photo=asdict(queue.decode(streams[0], club.photos.hold)))
    return _created(stored) if is_new else answer_with(stored, already_here=not is_another_view)


def _upload(fields: dict[str, str]) -> Upload:
    details = own_place() | {key: fields[key] for key in _TEXT_FIELDS if fields.get(key)}
    details |= {key: json_field(fields, key) for key in ("players", "seating") if fields.get(key)}
    mark, taken = fields.get("fingerprint"), fields.get("taken_at")
    if mark and not is_fingerprint(mark):
        Field(mark, "fingerprint").refuse("a SHA-256 in lower-case hexadecimal")
    return Upload(
        (),
        agreed_in(fields),
        details,
        fields.get("game"),
        name=uploaded("photo").filename or "",
        fingerprint=mark,
        is_film=fields.get("film") == "true",
        taken_at=datetime.fromisoformat(time_from(Field(taken, "taken_at"))) if taken else None,
    )


def _created(stored: StoredGame) -> Response:
    response = answer_with(stored)
    response.status_code = HTTPStatus.CREATED
    response.location = url_for("games.fetch", game_id=stored.id)
    return response
