"""What the host chooses: the defaults for new games, and the invitation for phones."""

import io

import segno
from flask import Blueprint, Response, jsonify, request

from blocksight.club.settings import NAMES
from blocksight.engine.errors import BlocksightError
from blocksight.model.saved import SCHEMA
from blocksight.model.stamps import timestamp
from blocksight.webui.access import host_only, join_url
from blocksight.webui.api.bodies import json_body
from blocksight.webui.services import current_club, services

blueprint = Blueprint("settings", __name__)


@blueprint.get("/settings")
def fetch() -> Response:
    club = current_club()
    chosen = {name: club.settings[name] for name in NAMES}
    return jsonify(schema=SCHEMA, **chosen, profiles=club.profiles.names())


@blueprint.patch("/settings")
@host_only
def change() -> Response:
    current_club().choose(json_body(NAMES))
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
