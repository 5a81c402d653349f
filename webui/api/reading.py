"""`POST /read`: a photo in, the answer of `blocksight read --json` out, and nothing saved."""

from dataclasses import replace

from flask import Blueprint, Response, jsonify, request

from blocksight.reading import read_photo
from engine.errors import BlocksightError
from engine.options import ADVANCED
from vision.photo import MAX_FILE_BYTES
from webui.access import accepts_upload
from webui.api.bodies import uploaded
from webui.api.settings import chosen_profile
from webui.errors import failure
from webui.services import services

blueprint = Blueprint("reading", __name__)


@blueprint.post("/read")
@accepts_upload(MAX_FILE_BYTES)
def read() -> Response:
    with services().intake.place():
        upload, fields, profile = uploaded("photo"), request.values.to_dict(), chosen_profile()
        try:
            answer = services().intake.decode(
                upload.stream,
                lambda data: read_photo(
                    data,
                    game=fields.get("game", "auto"),
                    scoring=fields.get("scoring", ADVANCED),
                    sides=fields.get("sides"),
                    single_last=fields.get("single_last", ""),
                    profile=profile,
                ),
            )
        except BlocksightError as error:
            return failure(error, source=upload.filename)
    return jsonify(replace(answer, source=upload.filename).to_dict())
