"""Tables at which the referee follows a game, from a live camera or a photo after each move."""

from collections.abc import Callable, Sequence
from http import HTTPStatus
from typing import Any

from flask import Blueprint, Response, jsonify, request, url_for

from blocksight.club.live import LiveTable
from blocksight.club.store import StoredGame
from blocksight.engine.log import EntryKind, missing_from, shared_start
from blocksight.model.game import Game
from blocksight.model.pending import as_it_lies, is_cleared, lifted, looks_over
from blocksight.model.saved import SCHEMA, position_keys
from blocksight.referee import Event
from blocksight.referee.events import entry_event
from blocksight.vision.photo import MAX_FILE_BYTES
from blocksight.webui.access import accepts_upload, for_guests, for_strangers, founds_club
from blocksight.webui.api.bodies import game_json, uploaded
from blocksight.webui.services import current_club, services

# A 4K frame at a generous quality.
MAX_FRAME_BYTES = 8 << 20

blueprint = Blueprint("tables", __name__)


@blueprint.get("/tables")
@for_strangers
def latest() -> Response:
    return jsonify(schema=SCHEMA, tables=current_club().store.tables.latest())


@blueprint.post("/tables")
@founds_club
def create() -> Response:
    table = current_club().table(current_club().store.tables.add().id)
    response = _answer_with(table)
    response.status_code = HTTPStatus.CREATED
    response.location = url_for("tables.fetch", table_id=table.id)
    return response


@blueprint.get("/tables/<table_id>")
@for_guests
def fetch(table_id: str) -> Response:
    table = current_club().table(table_id)
    table.refresh()
    return _answer_with(table)


@blueprint.post("/tables/<table_id>/frames")
@accepts_upload(MAX_FRAME_BYTES)
@for_guests
def add_frame(table_id: str) -> Response:
    table, camera = current_club().table(table_id), request.args.get("camera", "")
    by = current_club().store.visitor
    return _show(table, lambda data: table.see_frame(data, camera, by))


@blueprint.post("/tables/<table_id>/still")
@for_guests
def keep_camera(table_id: str) -> Response:
    """In place of a frame that would be like the last."""
    current_club().table(table_id).hear_from(request.args.get("camera", ""))
    return fetch(table_id)


@blueprint.post("/tables/<table_id>/photos")
@accepts_upload(MAX_FILE_BYTES)
@for_guests
def add_photo(table_id: str) -> Response:
    table = current_club().table(table_id)
    by = current_club().store.visitor
    return _show(table, lambda data: table.see_photo(data, by))


@blueprint.delete("/tables/<table_id>/alerts/<int:place>")
@for_guests
def let_stand(table_id: str, place: int) -> Response:
    current_club().table(table_id).let_stand(place, current_club().store.visitor)
    return _refreshed(table_id)


@blueprint.route("/tables/<table_id>/next", methods=["POST", "DELETE"])
@for_guests
def leave_game(table_id: str) -> Response:
    """Leave the game as it is, and wait for the next one's first move; or go back to it."""
    current_club().store.tables.leave_game(table_id, request.method == "POST")
    return _refreshed(table_id)


def _refreshed(table_id: str) -> Response:
    table = current_club().table(table_id)
    table.refresh(wait=True)
    return _answer_with(table)


def _show(table: LiveTable, see: Callable[[bytes], list[Event]]) -> Response:
    return _answer_with(table, services().queue.look(uploaded("photo").stream, see))


def _answer_with(table: LiveTable, events: Sequence[Event] = ()) -> Response:
    """`play` is left out if the caller has this edition, which keeps frames cheap."""
    referee, stored = table.referee, table.stored
    edition = f"{stored.id}-{stored.revision}" if stored else "none"
    is_news = request.args.get("edition") != edition
    return jsonify(
        schema=SCHEMA,
        id=table.id,
        camera=table.camera,
        outlook=referee.status,
        remark=referee.remark,
        waiting=referee.follower.is_waiting,
        wants_frames=referee.wants_frames,
        outline=referee.outline,
        events=[event.to_dict() for event in events],
        edition=edition,
        **({"play": stored and _play_json(stored)} if is_news else {}),
    )


def _play_json(stored: StoredGame) -> dict[str, Any]:
    """`game` is the record. The rest tells of the board as it lies."""
    game, seen = game_json(stored), as_it_lies(stored.game)
    return {
        "game": game,
        "turn": game["turn"],
        "log": [entry_event(each).to_dict() for each in seen.entries],
        "alerts": seen.alerts,
        "pending": stored.game.pending and _pending_json(stored.game, seen),
        "looks_over": looks_over(stored.game),
    }


def _pending_json(game: Game, seen: Game) -> dict[str, Any]:
    gone = missing_from(seen.entries, game.entries)
    return {
        "position": position_keys(seen),
        "since": shared_start(game.entries, seen.entries),
        "taken_back": [entry_event(e).to_dict() for e in gone if e.kind is EntryKind.MOVE],
        "lifts": bool(lifted(game)),
        "cleared": is_cleared(game),
    }
