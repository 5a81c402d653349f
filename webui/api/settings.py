"""What the host chooses: the defaults for new games, and the invitation for phones."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import segno
from flask import Blueprint, Response, jsonify, request

from blocksight.calibration.profile import Profile
from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import ADVANCED, SCORINGS
from blocksight.games import AUTO, GAME_NAMES
from blocksight.model.saved import SCHEMA
from blocksight.model.stamps import timestamp
from blocksight.webui.access import host_only, join_url
from blocksight.webui.api.bodies import json_body
from blocksight.webui.services import services

blueprint = Blueprint("settings", __name__)


@dataclass(frozen=True)
class Setting:
    default: str | None
    choices: Callable[[], Sequence[str | None]]


SETTINGS = {
    "scoring": Setting(ADVANCED, lambda: SCORINGS),
    "game": Setting(AUTO, lambda: (AUTO, *GAME_NAMES)),
    "profile": Setting(None, lambda: (None, *services().profiles.names())),
}


def setting(name: str) -> Any:
    """The default stands in for a choice that is gone, such as a deleted profile."""
    value = services().store.settings.get(name)
    return value if value in SETTINGS[name].choices() else SETTINGS[name].default


def chosen_profile() -> Profile:
    name = setting("profile")
    return services().profiles.load(name) if name else Profile()


@blueprint.get("/settings")
def fetch() -> Response:
    chosen = {name: setting(name) for name in SETTINGS}
    return jsonify(schema=SCHEMA, **chosen, profiles=services().profiles.names())


@blueprint.patch("/settings")
@host_only
def change() -> Response:
    changes = json_body(SETTINGS)
    for name, value in changes.items():
        if value not in (choices := SETTINGS[name].choices()):
            listed = ", ".join(choice or "null" for choice in choices)
            raise BlocksightError("bad-option", f'"{name}" must be one of: {listed}.')
    services().store.settings.update(changes)
    services().tables.forget()  # so that the referees hear of it
    return fetch()


@blueprint.get("/invitation")
@host_only
def invitation() -> Response:
    return jsonify(
        schema=SCHEMA, url=_invitation_url(), ends_at=timestamp(services().invitation()[1])
    )


@blueprint.post("/invitation")
@host_only
def renew_invitation() -> Response:
    services().invitation(renew=True)
    return invitation()


@blueprint.get("/invitation.svg")
@host_only
def invitation_picture() -> Response:
    picture = io.BytesIO()
    segno.make_qr(_invitation_url()).save(picture, kind="svg", light="white", omitsize=True)
    return Response(picture.getvalue(), mimetype="image/svg+xml")


def _invitation_url() -> str:
    if not services().lan_hosts:
        raise BlocksightError("not-found", "Start `blocksight serve --lan` to invite phones.")
    return join_url(services(), request.environ["SERVER_PORT"])
