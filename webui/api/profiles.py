"""Teaching a profile a Blokus set's colours and a camera's lens."""

from collections.abc import Callable
from dataclasses import replace
from http import HTTPStatus

from flask import Blueprint, Response, jsonify, request

from blocksight.answer import SCHEMA
from blocksight.calibration.blokus.colours import learn_colours
from blocksight.calibration.blokus.lens import learn_lens
from blocksight.calibration.profile import Profile
from blocksight.engine.blokus import Position
from blocksight.engine.errors import BlocksightError
from blocksight.games.fields import bad_field
from blocksight.store.stamps import is_id
from blocksight.vision.photo import MAX_FILE_BYTES, Photo, load_photo
from blocksight.webui.access import accepts_upload, host_only
from blocksight.webui.api.bodies import json_body, uploaded
from blocksight.webui.api.games import pictures_of
from blocksight.webui.services import services

blueprint = Blueprint("profiles", __name__)


@blueprint.get("/profiles/<name>")
def fetch(name: str) -> Response:
    return _answer_with(services().profiles.load(name))


@blueprint.delete("/profiles/<name>")
@host_only
def delete(name: str) -> Response:
    services().profiles.delete(name)
    services().tables.forget()
    return Response(status=HTTPStatus.NO_CONTENT)


@blueprint.post("/profiles/<name>/colours")
@accepts_upload(MAX_FILE_BYTES)
@host_only
def colours(name: str) -> Response:
    order = request.args["order"].split(",") if request.args.get("order") else None
    return _from_upload(name, lambda photo, known: learn_colours(photo, known, order=order))


@blueprint.post("/profiles/<name>/lens")
@accepts_upload(MAX_FILE_BYTES)
@host_only
def lens(name: str) -> Response:
    return _from_upload(name, lambda photo, known: replace(known, lens=learn_lens([photo], known)))


@blueprint.post("/profiles/<name>/corrections")
@host_only
def corrections(name: str) -> Response:
    """Every tile of a corrected game teaches its colour."""
    known, game_id = services().profiles.load_or_start(name), json_body(("game",)).get("game")
    if not is_id(game_id):
        raise bad_field("game", "the id of a game")
    game = services().store.games.get(str(game_id))
    jpeg, answer = pictures_of(game)[0].jpeg, game.document.answer
    if answer.grid is None:
        raise BlocksightError("unknown-game", "Block Ness needs no colours: each photo shows them.")
    if answer.uncertain:
        raise BlocksightError("unchecked-cells", "Check the doubtful cells first, then try again.")
    position = Position.from_rows(answer.grid)
    with services().intake.place():
        learnt = services().intake.run(
            lambda: learn_colours(
                load_photo(jpeg), known, position=position, corners=answer.corners
            )
        )
    return use_profile(learnt)


def use_profile(profile: Profile) -> Response:
    """Save it, and read with it from now on."""
    services().profiles.save(profile)
    services().store.settings.update({"profile": profile.name})
    services().tables.forget()
    return _answer_with(profile)


def _from_upload(name: str, learn: Callable[[Photo, Profile], Profile]) -> Response:
    known, intake = services().profiles.load_or_start(name), services().intake
    with intake.place():
        stream = uploaded("photo").stream
        return use_profile(intake.decode(stream, lambda data: learn(load_photo(data), known)))


def _answer_with(profile: Profile) -> Response:
    return jsonify(schema=SCHEMA, name=profile.name, **profile.to_dict())
