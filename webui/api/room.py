"""A class or a club night: its named tables, and the one at which a phone sits."""

from flask import Blueprint, Response, jsonify, request

from blocksight.club.room import evening_began, name_tables, tables_tonight
from blocksight.engine.fields import Field
from blocksight.model.saved import SCHEMA
from blocksight.webui.access import for_guests, host_only
from blocksight.webui.api.bodies import json_body
from blocksight.webui.services import current_club

# A cookie, unlike the browser's storage, goes with a phone from HTTP to HTTPS.
TABLE_COOKIE = "blocksight-card"

blueprint = Blueprint("room", __name__)


def own_table() -> tuple[str, str] | None:
    """The id and name of the table whose card this phone has scanned."""
    table_id = request.cookies.get(TABLE_COOKIE)
    name = table_id and current_club().store.tables.named().get(table_id)
    return (table_id, name) if table_id and name else None


def own_place() -> dict[str, str]:
    """The key that files a new game under that table."""
    return {"place": table[1]} if (table := own_table()) else {}


@blueprint.get("/room")
@for_guests
def fetch() -> Response:
    day, tables = evening_began().date().isoformat(), tables_tonight(current_club().store)
    return jsonify(schema=SCHEMA, day=day, tables=tables)


@blueprint.put("/room")
@host_only
def change() -> Response:
    name_tables(current_club().store, Field(json_body(("names",)))["names"])
    return fetch()
