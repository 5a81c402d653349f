"""Teaching a profile a set's colours and a camera's lens."""

from collections.abc import Callable
from dataclasses import replace

from flask import Blueprint, Response, render_template, request

from blocksight.calibration.blokus.colours import learn_colours
from blocksight.calibration.blokus.lens import learn_lens
from blocksight.calibration.profile import Profile
from blocksight.engine.blokus import VARIANTS
from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field
from blocksight.model.stamps import is_id
from blocksight.vision.photo import MAX_FILE_BYTES, Photo, load_photo
from blocksight.webui.access import accepts_upload, host_only
from blocksight.webui.api.bodies import json_body, uploaded
from blocksight.webui.api.profiles import use_profile
from blocksight.webui.services import current_club, services

api = Blueprint("blokus", __name__)
pages = Blueprint("blokus_pages", __name__)


@pages.get("/calibrate")
@host_only
def calibrate() -> str:
    return render_template("calibrate.html")


@api.post("/profiles/<name>/colours")
@accepts_upload(MAX_FILE_BYTES)
@host_only
def colours(name: str) -> Response:
    order = request.args["order"].split(",") if request.args.get("order") else None
    return _from_upload(name, lambda photo, known: learn_colours(photo, known, order=order))


@api.post("/profiles/<name>/lens")
@accepts_upload(MAX_FILE_BYTES)
@host_only
def lens(name: str) -> Response:
    return _from_upload(name, lambda photo, known: replace(known, lens=learn_lens([photo], known)))


@api.post("/profiles/<name>/corrections")
@host_only
def corrections(name: str) -> Response:
    """Every tile of a corrected game teaches its colour."""
    known, game_id = current_club().profiles.load_or_start(name), json_body(("game",)).get("game")
    if not is_id(game_id):
        Field(game_id, "game").refuse("the id of a game")
    stored = current_club().store.games.get(game_id)
    game, jpeg = stored.game, current_club().photos.jpegs(stored.photos)[0]
    if game.name not in VARIANTS:
        raise BlocksightError(
            "unknown-game", f"{game.kind.title} needs no colours: each photo shows them."
        )
    if game.record.doubtful:
        raise BlocksightError("unchecked-cells", "Check the doubtful cells first, then try again.")
    position, corners = game.record.position, game.framing.corners
    return use_profile(
        services().queue.run(
            lambda: learn_colours(load_photo(jpeg), known, position=position, corners=corners)
        )
    )


def _from_upload(name: str, learn: Callable[[Photo, Profile], Profile]) -> Response:
    known, stream = current_club().profiles.load_or_start(name), uploaded("photo").stream
    return use_profile(services().queue.decode(stream, lambda data: learn(load_photo(data), known)))
