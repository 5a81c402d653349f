"""What the host chooses: the defaults for new games."""

from flask import Blueprint, Response, jsonify

from blocksight.club.settings import NAMES
from blocksight.model.saved import SCHEMA
from blocksight.webui.access import for_strangers, host_only
from blocksight.webui.api.bodies import json_body
from blocksight.webui.services import current_club

blueprint = Blueprint("settings", __name__)


@blueprint.get("/settings")
@for_strangers
def fetch() -> Response:
    club = current_club()
    chosen = {name: club.settings[name] for name in NAMES}
    return jsonify(schema=SCHEMA, **chosen, profiles=club.profiles.names())


@blueprint.patch("/settings")
@host_only
def change() -> Response:
    current_club().choose(json_body(NAMES))
    return fetch()
