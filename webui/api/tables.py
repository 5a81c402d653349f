"""Tables at which the referee follows a game, from a live camera or a photo after each move."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, jsonify, request, url_for

from blocksight.answer import SCHEMA
from blocksight.referee import Event
from blocksight.referee.live import LiveTable, Play
from blocksight.vision.photo import MAX_FILE_BYTES
from blocksight.webui.access import accepts_upload
from blocksight.webui.api.bodies import game_json, uploaded
from blocksight.webui.api.settings import chosen_profile, setting
from blocksight.webui.services import services

# A 4K frame at a generous quality.
MAX_FRAME_BYTES = 8 << 20

blueprint = Blueprint("tables", __name__)


@blueprint.get("/tables")
def latest() -> Response:
    return jsonify(schema=SCHEMA, tables=services().store.tables.latest())


@blueprint.post("/tables")
def create() -> Response:
    table = _open(services().store.tables.add().id)
    response = _answer_with(table)
    response.status_code = HTTPStatus.CREATED
    response.location = url_for("tables.fetch", table_id=table.id)
    return response


@blueprint.get("/tables/<table_id>")
def fetch(table_id: str) -> Response:
    table = _open(table_id)
    table.refresh()
    return _answer_with(table)


@blueprint.post("/tables/<table_id>/frames")
@accepts_upload(MAX_FRAME_BYTES)
def add_frame(table_id: str) -> Response:
    table, camera = _open(table_id), request.args.get("camera", "")
    return _show(table, lambda data: table.see_frame(data, camera))


@blueprint.post("/tables/<table_id>/photos")
@accepts_upload(MAX_FILE_BYTES)
def add_photo(table_id: str) -> Response:
    table = _open(table_id)
    return _show(table, table.see_photo)


@blueprint.delete("/tables/<table_id>/alerts/<int:place>")
def let_stand(table_id: str, place: int) -> Response:
    table = _open(table_id)
    table.let_stand(place)
    return _answer_with(table)


def _open(table_id: str) -> LiveTable:
    def from_store() -> LiveTable:
        store = services().store
        stored = store.tables.get(table_id)
        return LiveTable(store, stored, setting("game"), setting("scoring"), chosen_profile())

    return services().tables.get(table_id, from_store)


def _show(table: LiveTable, see: Callable[[bytes], list[Event]]) -> Response:
    intake = services().intake
    with intake.place():
        events = intake.decode(uploaded("photo").stream, see)
    return _answer_with(table, events)


def _answer_with(table: LiveTable, events: Sequence[Event] = ()) -> Response:
    """`play` is left out if the caller has this edition, which keeps frames cheap."""
    referee, play = table.referee, table.play
    edition = f"{play.game.id}-{play.game.revision}" if play else "none"
    is_news = request.args.get("edition") != edition
    return jsonify(
        schema=SCHEMA,
        id=table.id,
        camera=table.camera,
        outlook=referee.outlook,
        remark=referee.remark,
        outline=referee.outline,
        events=[event.to_dict() for event in events],
        edition=edition,
        **({"play": play and _play_json(play)} if is_news else {}),
    )


def _play_json(play: Play) -> dict[str, Any]:
    game, turn = game_json(play.game), asdict(play.turn)
    return {"game": game, "turn": turn, "log": play.log, "alerts": play.alerts}
