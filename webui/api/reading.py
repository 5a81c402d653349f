"""`POST /read`: a photo in, the answer of `blocksight read --json` out, and nothing saved."""

from dataclasses import replace

from flask import Blueprint, Response, jsonify, request

from blocksight.engine.errors import BlocksightError
from blocksight.games import AUTO
from blocksight.reading.photos import read_photo
from blocksight.vision.photo import MAX_FILE_BYTES
from blocksight.webui.access import accepts_upload
from blocksight.webui.api.bodies import agreed_in, uploaded
from blocksight.webui.api.settings import chosen_profile
from blocksight.webui.errors import failure
from blocksight.webui.services import services

blueprint = Blueprint("reading", __name__)


@blueprint.post("/read")
@accepts_upload(MAX_FILE_BYTES)
def read() -> Response:
    upload, fields, profile = uploaded("photo"), request.values.to_dict(), chosen_profile()
    choice, agreed = fields.get("game", AUTO), agreed_in(fields)
    try:
        answer = services().queue.decode(
            upload.stream, lambda data: read_photo(data, game=choice, profile=profile, **agreed)
        )
    except BlocksightError as error:
        return failure(error, source=upload.filename)
    return jsonify(replace(answer, source=upload.filename).to_dict())
