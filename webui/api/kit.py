"""Learning a Block Ness set. The draft lives in the page until it is saved."""

from dataclasses import replace

from flask import Blueprint, Response, jsonify

from blocksight.answer import SCHEMA
from blocksight.calibration.blockness.kit import measure_segments, survey_lake
from blocksight.calibration.blockness.pieces import (
    Measured,
    assemble_kit,
    level_tops,
    miscounts,
    nearest_level,
)
from blocksight.engine.blockness.formats.fields import MAX_LAKE_SIDE, Field
from blocksight.engine.blockness.formats.kits import lake_from
from blocksight.engine.blockness.formats.positions import MAX_ARCHES
from blocksight.engine.errors import BlocksightError
from blocksight.vision.photo import MAX_FILE_BYTES, load_photo
from blocksight.webui.access import accepts_upload, host_only
from blocksight.webui.api.bodies import json_body, uploaded
from blocksight.webui.api.profiles import use_profile
from blocksight.webui.services import services

# In pitches: from a bar that lies on the water to far above the box's rim.
TOP_RANGE = (0.2, 20.0)

blueprint = Blueprint("kit", __name__)


@blueprint.post("/kit/lake")
@accepts_upload(MAX_FILE_BYTES)
def read_lake() -> Response:
    with services().intake.place():
        lake, warnings = services().intake.decode(
            uploaded("photo").stream, lambda data: survey_lake(load_photo(data))
        )
    return jsonify(schema=SCHEMA, lake=lake, warnings=warnings)


@blueprint.post("/kit/segments")
@accepts_upload(MAX_FILE_BYTES)
def read_segments() -> Response:
    with services().intake.place():
        found = services().intake.decode(
            uploaded("photo").stream, lambda data: measure_segments(load_photo(data))
        )
    segments = [{**vars(each), "rgb": "#" + bytes(each.rgb).hex()} for each in found]
    return jsonify(schema=SCHEMA, segments=segments)


@blueprint.post("/kit/levels")
def sort_into_levels() -> Response:
    segments = _segments(_body("segments"))
    tops = level_tops([each.top for each in segments])
    heights = [nearest_level(each.top, tops) for each in segments]
    return jsonify(schema=SCHEMA, levels=tops, heights=heights, problems=miscounts(segments))


@blueprint.put("/profiles/<name>/kit")
@host_only
def save(name: str) -> Response:
    body = _body("lake", "segments")
    profile, segments = services().profiles.load_or_start(name), _segments(body)
    if problems := miscounts(segments):
        raise BlocksightError("bad-kit", " ".join([*problems, "Add or remove segments."]))
    kit = assemble_kit(name, lake_from(body["lake"]), segments)
    return use_profile(replace(profile, kit=kit))


def _body(*keys: str) -> Field:
    return Field(dict(json_body(keys)), "kit", "bad-kit")


def _segments(body: Field) -> list[Measured]:
    return [
        Measured(
            each["colour"].colour(),
            each["rgb"].rgb(),
            each["length"].whole(1, MAX_LAKE_SIDE - 1),
            each["top"].number(*TOP_RANGE),
        )
        for each in body["segments"].items(MAX_ARCHES)
    ]
