"""The photos of a saved game: adding one, removing one, and reading them again."""

from flask import Blueprint, Response, request

from blocksight.vision.photo import MAX_FILE_BYTES
from blocksight.webui.access import accepts_upload, for_guests
from blocksight.webui.api.bodies import answer_with, game_to_change, json_body, uploaded_photos
from blocksight.webui.services import current_club, services

blueprint = Blueprint("views", __name__)


@blueprint.post("/games/<game_id>/reread")
@for_guests
def reread(game_id: str) -> Response:
    body = json_body(("revision", "corners", "game", "options"))
    photos, stored = current_club().photos, game_to_change(game_id, body)
    return answer_with(services().queue.run(lambda: photos.reread(stored, body)))


@blueprint.delete("/games/<game_id>/photos/<photo_id>")
@for_guests
def remove_photo(game_id: str, photo_id: str) -> Response:
    photos, stored = current_club().photos, game_to_change(game_id, request.args)
    return answer_with(services().queue.run(lambda: photos.remove(stored, photo_id)))


@blueprint.post("/games/<game_id>/photos")
@accepts_upload(MAX_FILE_BYTES)
@for_guests
def add_photo(game_id: str) -> Response:
    streams = uploaded_photos()
    photos, stored = current_club().photos, game_to_change(game_id, request.form)
    is_film, queue = request.form.get("film") == "true", services().queue
    return answer_with(queue.decode_all(streams, lambda new: photos.add(stored, new, is_film)))
