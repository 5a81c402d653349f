"""The pages of a class or a club night: table cards, where they lead, and the projector."""

from datetime import timedelta
from typing import Any

import segno
from flask import Blueprint, redirect, render_template, url_for
from werkzeug.wrappers import Response

from blocksight.club.room import MAX_TABLES
from blocksight.engine.errors import BlocksightError
from blocksight.webui.access import for_guests, host_only, join_url
from blocksight.webui.api.room import TABLE_COOKIE, own_table
from blocksight.webui.services import current_club

EVENING = timedelta(hours=12)

blueprint = Blueprint("room_pages", __name__)


@blueprint.app_context_processor
def _for_every_page() -> dict[str, Any]:
    return {"own_table": own_table}


@blueprint.get("/cards")
@host_only
def cards() -> str:
    def code(table_id: str) -> str:
        link = join_url(then=url_for(".sit_down", table_id=table_id))
        return str(segno.make_qr(link).svg_data_uri(light="white", omitsize=True))

    tables = current_club().store.tables.named()
    return render_template("cards.html", tables=tables, code=code, most=MAX_TABLES)


@blueprint.get("/at/<table_id>")
@for_guests
def sit_down(table_id: str) -> Response:
    tables = current_club().store.tables
    if table_id not in tables.named():
        raise BlocksightError(
            "not-found", "This table card is no longer in use. Ask for a new one."
        )
    tables.clear_unseen(table_id)
    response = redirect(url_for("pages.lobby"))
    response.set_cookie(TABLE_COOKIE, table_id, EVENING, httponly=True, samesite="Lax")
    return response


@blueprint.post("/leave-table")
@for_guests
def get_up() -> Response:
    response = redirect(url_for("pages.home"))
    response.delete_cookie(TABLE_COOKIE)
    return response


@blueprint.get("/projector")
@for_guests
def projector() -> str:
    return render_template("projector.html")
