"""The standings, and renaming a player."""

from typing import Any

from flask import Blueprint, Response, jsonify, request

from blocksight.club.renaming import rename, undo_rename
from blocksight.engine.fields import Field
from blocksight.export.as_csv import players_as_csv
from blocksight.model.saved import SCHEMA
from blocksight.webui.access import for_strangers, host_only
from blocksight.webui.api.bodies import json_body
from blocksight.webui.api.transfer import download
from blocksight.webui.services import current_club

blueprint = Blueprint("players", __name__)


@blueprint.get("/players")
@for_strangers
def standings() -> Response:
    return jsonify(schema=SCHEMA, **_standings())


@blueprint.get("/players.csv")
@for_strangers
def standings_csv() -> Response:
    return download(players_as_csv(_standings()["players"]), "text/csv", "blocksight-standings.csv")


@blueprint.post("/players/rename")
@host_only
def rename_player() -> Response:
    body = Field(json_body(("from", "to", "preview")))
    is_preview = body["preview"].flag()
    done = rename(current_club().store, body["from"].value, body["to"].value, is_preview)
    undo = {} if is_preview else {"undo": {"to": done.to, "names": done.names}}
    return jsonify(schema=SCHEMA, **done.to_dict(), **undo)


@blueprint.post("/players/undo")
@host_only
def undo() -> Response:
    games = undo_rename(current_club().store, Field(json_body(("to", "names"))))
    return jsonify(schema=SCHEMA, games=games)


def _standings() -> dict[str, Any]:
    return current_club().standings(request.args.get("from"), request.args.get("to")).to_dict()
