"""The pages. They are frames: their scripts fill them from the API."""

from typing import Any

from flask import Blueprint, render_template

from blocksight.vision.photo import MAX_FILE_BYTES
from blocksight.webui.access import for_guests, for_strangers, holds_key, host_only, is_host
from blocksight.webui.services import current_club, services, visit

blueprint = Blueprint("pages", __name__)


@blueprint.app_context_processor
def _for_every_page() -> dict[str, Any]:
    keys = visit().keys
    return {
        "is_host": is_host,
        "role": visit().role,
        "is_founded": bool(keys and keys.club_id),
        "holds_key": holds_key,
        "lan": bool(services().lan_hosts),
        "public": bool(services().public),
        "welcomes_strangers": services().welcomes_strangers,
        "max_file_bytes": MAX_FILE_BYTES,
    }


@blueprint.get("/")
@for_strangers
def home() -> str:
    return render_template("home.html")


@blueprint.get("/games/<game_id>")
@for_guests
def game(game_id: str) -> str:
    current_club().store.games.revision(game_id)  # a game that is gone gets the error page
    return render_template("game.html", game_id=game_id)


@blueprint.get("/sample")
@for_strangers
def sample() -> str:
    return render_template("game.html")


@blueprint.get("/live")
@for_strangers
def lobby() -> str:
    return render_template("lobby.html")


@blueprint.get("/live/<table_id>")
@for_guests
def live(table_id: str) -> str:
    return render_template("live.html", table_id=current_club().store.tables.get(table_id).id)


@blueprint.get("/games/<game_id>/exercise")
@for_guests
def exercise(game_id: str) -> str:
    current_club().store.games.revision(game_id)
    return render_template("exercise.html", game_id=game_id)


@blueprint.get("/standings")
@for_strangers
def standings() -> str:
    return render_template("standings.html")


@blueprint.get("/names")
@for_strangers
def names() -> str:
    return render_template("names.html")


@blueprint.get("/deleted")
@host_only
def deleted() -> str:
    return render_template("deleted.html")


@blueprint.get("/profiles")
@host_only
def profiles() -> str:
    return render_template("profiles.html")


@blueprint.get("/history")
@for_strangers
def history() -> str:
    return render_template("history.html")


@blueprint.get("/settings")
@for_strangers
def settings() -> str:
    return render_template("settings.html", data_dir=current_club().store.folder)
