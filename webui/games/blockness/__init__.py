"""Learning a Block Ness set. The draft lives in the page until it is saved."""

from flask import Blueprint, Response, jsonify, render_template

from blocksight.calibration.blockness.kit import measure_segments, survey_lake
from blocksight.calibration.blockness.pieces import (
    Measured,
    assemble_kit,
    level_tops,
    miscounts,
    nearest_level,
)
from blocksight.engine.blockness.formats.positions import MAX_ARCHES
from blocksight.engine.blockness.kit_format import lake_from
from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import MAX_BOARD_SIDE, Field
from blocksight.model.saved import SCHEMA
from blocksight.vision.photo import MAX_FILE_BYTES, load_photo
from blocksight.webui.access import accepts_upload, for_guests, host_only
from blocksight.webui.api.bodies import json_body, uploaded
from blocksight.webui.api.profiles import use_profile
from blocksight.webui.services import current_club, services

# In pitches: from a bar that lies on the water to far above the box's rim.
TOP_RANGE = (0.2, 20.0)

api = Blueprint("blockness", __name__)
pages = Blueprint("blockness_pages", __name__)


@pages.get("/kit")
@host_only
def kit() -> str:
    return render_template("kit.html")


@api.post("/kit/lake")
@accepts_upload(MAX_FILE_BYTES)
@for_guests
def read_lake() -> Response:
    lake, warnings = services().queue.decode(
        uploaded("photo").stream, lambda data: survey_lake(load_photo(data))
    )
    return jsonify(schema=SCHEMA, lake=lake, warnings=warnings)


@api.post("/kit/segments")
@accepts_upload(MAX_FILE_BYTES)
@for_guests
def read_segments() -> Response:
    found = services().queue.decode(
        uploaded("photo").stream, lambda data: measure_segments(load_photo(data))
    )
    segments = [{**vars(each), "rgb": "#" + bytes(each.rgb).hex()} for each in found]
    return jsonify(schema=SCHEMA, segments=segments)


@api.post("/kit/levels")
@for_guests
def sort_into_levels() -> Response:
    segments = _segments(_body("segments"))
    tops = level_tops([each.top for each in segments])
    heights = [nearest_level(each.top, tops) for each in segments]
    return jsonify(schema=SCHEMA, levels=tops, heights=heights, problems=miscounts(segments))


@api.put("/profiles/<name>/kit")
@host_only
def save(name: str) -> Response:
    body = _body("lake", "segments", "replace")
    profile, segments = current_club().profiles.load_or_start(name), _segments(body)
    if problems := miscounts(segments):
        raise BlocksightError("bad-kit", " ".join([*problems, "Add or remove segments."]))
    lake, known = lake_from(body["lake"]), profile.sets.get("blockness")
    kit = assemble_kit(name, lake, segments, None if body["replace"].flag() else known)
    return use_profile(profile.with_set("blockness", kit))


def _body(*keys: str) -> Field:
    return Field(dict(json_body(keys)), "kit", "bad-kit")


def _segments(body: Field) -> list[Measured]:
    return [
        Measured(
            each["colour"].colour(),
            each["rgb"].rgb(),
            each["length"].whole(1, MAX_BOARD_SIDE - 1),
            each["top"].number(*TOP_RANGE),
        )
        for each in body["segments"].items(MAX_ARCHES)
    ]
