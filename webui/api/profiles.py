"""Showing a profile, and removing all or part of it. Each game's folder has its lessons."""

from dataclasses import replace
from http import HTTPStatus

from flask import Blueprint, Response, jsonify

from blocksight.calibration.profile import Profile
from blocksight.engine.errors import BlocksightError
from blocksight.games import GAME_NAMES
from blocksight.model.saved import SCHEMA
from blocksight.reading.profiles import profile_to_dict
from blocksight.vision.lens import Lens
from blocksight.webui.access import for_guests, host_only
from blocksight.webui.services import current_club

blueprint = Blueprint("profiles", __name__)


@blueprint.get("/profiles/<name>")
@for_guests
def fetch(name: str) -> Response:
    return _answer_with(current_club().profiles.load(name))


@blueprint.delete("/profiles/<name>")
@host_only
def delete(name: str) -> Response:
    current_club().delete_profile(name)
    return Response(status=HTTPStatus.NO_CONTENT)


@blueprint.delete("/profiles/<name>/parts/<part>")
@host_only
def delete_part(name: str, part: str) -> Response:
    profile, parts = current_club().profiles.load(name), ("lens", *GAME_NAMES)
    if part not in parts:
        raise BlocksightError("not-found", f"A profile's parts are: {', '.join(parts)}.")
    profile = replace(profile, lens=Lens()) if part == "lens" else profile.with_set(part, None)
    current_club().save_profile(profile, is_chosen=False)
    return _answer_with(profile)


def use_profile(profile: Profile) -> Response:
    """Save it, and read with it from now on."""
    current_club().save_profile(profile)
    return _answer_with(profile)


def _answer_with(profile: Profile) -> Response:
    return jsonify(schema=SCHEMA, name=profile.name, **profile_to_dict(profile))
