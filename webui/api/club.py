"""What a host does with the club as a whole: inviting guests, the host's link, and erasing it."""

import io
from http import HTTPStatus

import segno
from flask import Blueprint, Response, jsonify

from blocksight.engine.errors import BlocksightError
from blocksight.model.saved import SCHEMA
from blocksight.model.stamps import timestamp
from blocksight.webui.access import (
    GUEST_COOKIE,
    HOST_COOKIE,
    HOST_COOKIE_LIFETIME,
    host_only,
    join_url,
    set_key,
)
from blocksight.webui.clubs import OWN
from blocksight.webui.joining import host_url
from blocksight.webui.services import current_club, current_keys, services

blueprint = Blueprint("club", __name__)


@blueprint.get("/invitation")
@host_only
def invitation() -> Response:
    url, present = join_url(), current_keys().invitation()
    return jsonify(
        schema=SCHEMA,
        url=url,
        code=present.spaced_code,
        made_at=timestamp(present.made_at),
        ends_at=timestamp(present.ends_at),
    )


@blueprint.post("/invitation")
@host_only
def renew_invitation() -> Response:
    current_keys().invitation(renew=True)
    return invitation()


@blueprint.get("/invitation.svg")
@host_only
def invitation_picture() -> Response:
    return qr_picture(join_url())


@blueprint.get("/club")
@host_only
def fetch() -> Response:
    database = current_club().store.database
    with database.reading() as sql:
        pages, free, page_bytes = (
            sql.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_count", "freelist_count", "page_size")
        )
    return jsonify(
        schema=SCHEMA,
        host_url=_host_url() if services().public else None,
        bytes=(pages - free) * page_bytes,
        max_bytes=database.max_bytes,
    )


@blueprint.post("/club/link")
@host_only
def renew_link() -> Response:
    """Shuts out every other device that has opened the old one."""
    _host_url()
    key, response = current_keys().host_key(renew=True), fetch()
    set_key(response, HOST_COOKIE, key, HOST_COOKIE_LIFETIME)
    return response


@blueprint.get("/club/link.svg")
@host_only
def link_picture() -> Response:
    return qr_picture(_host_url())


@blueprint.delete("/club")
@host_only
def erase() -> Response:
    if (club_id := current_keys().club_id) == OWN:
        raise BlocksightError(
            "own-club", "This club is the data folder itself. Stop blocksight and delete its files."
        )
    services().clubs.erase(club_id)
    response = Response(status=HTTPStatus.NO_CONTENT)
    for cookie in (HOST_COOKIE, GUEST_COOKIE):  # a host may have scanned their own code
        response.delete_cookie(cookie)
    return response


def qr_picture(url: str) -> Response:
    picture = io.BytesIO()
    segno.make_qr(url).save(picture, kind="svg", light="white", omitsize=True)
    return Response(picture.getvalue(), mimetype="image/svg+xml")


def _host_url() -> str:
    if not services().public:
        raise BlocksightError("not-found", "Only a server started with --public has host's links.")
    return host_url(current_keys().host_key())
