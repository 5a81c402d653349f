"""The computer's seat at a live table."""

from flask import Blueprint, Response, current_app, jsonify
from flask.blueprints import BlueprintSetupState

from blocksight.club.computer import accept_as_laid, offer_at
from blocksight.club.thinker import Thinker
from blocksight.model.saved import SCHEMA
from blocksight.webui.access import for_guests
from blocksight.webui.services import current_club, services

THINKER = "blocksight-thinker"

blueprint = Blueprint("computer", __name__)


@blueprint.record_once
def _give_a_thinker(state: BlueprintSetupState) -> None:
    state.app.extensions[THINKER] = Thinker()


@blueprint.post("/tables/<table_id>/computer")
@for_guests
def offer(table_id: str) -> Response:
    thinker = current_app.extensions[THINKER]
    found = offer_at(current_club().store, table_id, thinker, services().queue.think)
    keys = found and {**found.move, "sure": found.is_sure, "laid": found.laid}
    return jsonify(schema=SCHEMA, offer=keys)


@blueprint.delete("/tables/<table_id>/computer")
@for_guests
def keep_as_laid(table_id: str) -> Response:
    accept_as_laid(current_club().store, table_id)
    return offer(table_id)
