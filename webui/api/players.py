"""The standings, and renaming a player."""

from datetime import date, datetime, time, timedelta
from typing import Any

from flask import Blueprint, Response, jsonify, request

from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field
from blocksight.export.as_csv import players_as_csv
from blocksight.model.saved import MAX_TEXT_LENGTH, SCHEMA, one_line
from blocksight.model.stamps import timestamp
from blocksight.webui.access import host_only
from blocksight.webui.api.bodies import json_body
from blocksight.webui.api.transfer import download
from blocksight.webui.services import services

blueprint = Blueprint("players", __name__)


@blueprint.get("/players")
def standings() -> Response:
    return jsonify(schema=SCHEMA, **_standings())


@blueprint.get("/players.csv")
def standings_csv() -> Response:
    return download(players_as_csv(_standings()["players"]), "text/csv", "blocksight-standings.csv")


@blueprint.post("/players/rename")
@host_only
def rename() -> Response:
    """To a name that is in use, it merges the two players."""
    body = Field(json_body(("from", "to")))
    old, new = (one_line(body[key].text(MAX_TEXT_LENGTH)) for key in ("from", "to"))
    if not new:
        body["to"].refuse("a name")
    return jsonify(schema=SCHEMA, games=services().store.games.rename_player(old, new))


def _standings() -> dict[str, Any]:
    """Both dates count, and are days of this computer's calendar."""
    first, before = _midnight("from", 0) or "", _midnight("to", 1) or "~"
    if first >= before:
        raise BlocksightError("bad-option", 'The date "from" is after "to". Swap them.')
    return services().standings.between(first, before)


def _midnight(key: str, days_later: int) -> str | None:
    if not request.args.get(key):
        return None
    try:
        day = date.fromisoformat(request.args[key]) + timedelta(days_later)
        return timestamp(datetime.combine(day, time()))
    except (ValueError, OverflowError, OSError):
        raise BlocksightError("bad-option", f'"{key}" must be a date like 2025-03-01.') from None
