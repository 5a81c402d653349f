"""The computer's seat at a live table."""

from flask import Blueprint, Response, jsonify

from blocksight.club.computer import accept_as_laid, offer_at
from blocksight.model.saved import SCHEMA
from blocksight.webui.access import for_guests
from blocksight.webui.services import current_club, services

blueprint = Blueprint("computer", __name__)


@blueprint.post("/tables/<table_id>/computer")
@for_guests
def offer(table_id: str) -> Response:
    found = offer_at(current_club().store, table_id, services().queue.search)
    keys = found and {**found.move, "sure": found.is_sure, "laid": found.laid}
    return jsonify(schema=SCHEMA, offer=keys)


@blueprint.delete("/tables/<table_id>/computer")
@for_guests
def keep_as_laid(table_id: str) -> Response:
    accept_as_laid(current_club().store, table_id)
    return offer(table_id)
