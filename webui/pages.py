"""The pages. They are frames: their scripts fill them from the API."""

from typing import Any

from flask import Blueprint, render_template

from blocksight.vision.photo import MAX_FILE_BYTES
from blocksight.webui.access import is_host
from blocksight.webui.services import current_club, services

blueprint = Blueprint("pages", __name__)


@blueprint.app_context_processor
def _for_every_page() -> dict[str, Any]:
    return {"is_host": is_host, "lan": bool(services().lan_hosts), "max_file_bytes": MAX_FILE_BYTES}


@blueprint.get("/")
def home() -> str:
    return render_template("home.html")


@blueprint.get("/games/<game_id>")
def game(game_id: str) -> str:
    current_club().store.games.revision(game_id)  # a game that is gone gets the error page
    return render_template("game.html", game_id=game_id)


@blueprint.get("/sample")
def sample() -> str:
    return render_template("game.html")


@blueprint.get("/live")
def lobby() -> str:
    return render_template("lobby.html")


@blueprint.get("/live/<table_id>")
def live(table_id: str) -> str:
    return render_template("live.html", table_id=current_club().store.tables.get(table_id).id)


@blueprint.get("/games/<game_id>/exercise")
def exercise(game_id: str) -> str:
    current_club().store.games.revision(game_id)
    return render_template("exercise.html", game_id=game_id)


@blueprint.get("/standings")
def standings() -> str:
    return render_template("standings.html")


@blueprint.get("/names")
def names() -> str:
    return render_template("names.html")


@blueprint.get("/deleted")
def deleted() -> str:
    return render_template("deleted.html")


@blueprint.get("/profiles")
def profiles() -> str:
    return render_template("profiles.html")


@blueprint.get("/history")
def history() -> str:
    return render_template("history.html")


@blueprint.get("/settings")
def settings() -> str:
    return render_template("settings.html", data_dir=current_club().store.folder)
