"""`POST /read`: a photo in, the answer of `blocksight read --json` out, and nothing saved."""

from flask import Blueprint, Response, jsonify

from blocksight.club.adding import Upload
from blocksight.engine.errors import BlocksightError
from blocksight.vision.photo import MAX_FILE_BYTES
from blocksight.webui.access import accepts_upload, for_strangers
from blocksight.webui.api.bodies import (
    AGREED_FIELDS,
    agreed_in,
    form_fields,
    uploaded,
    uploaded_photos,
)
from blocksight.webui.errors import failure
from blocksight.webui.services import current_club, services

blueprint = Blueprint("reading", __name__)


@blueprint.post("/read")
@accepts_upload(MAX_FILE_BYTES)
@for_strangers
def read() -> Response:
    club, streams, name = current_club(), uploaded_photos(), uploaded("photo").filename or ""
    fields = form_fields(("game", *AGREED_FIELDS))
    try:
        answer = services().queue.decode_all(
            streams,
            lambda files: club.read(
                Upload(files, agreed_in(fields), game=fields.get("game"), name=name)
            ),
        )
    except BlocksightError as error:
        return failure(error, source=name)
    return jsonify(answer.to_dict())
