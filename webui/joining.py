"""The ways into a club: a guest's QR code or typed code, and the host's link."""

import re
from datetime import UTC, datetime, timedelta

from flask import Blueprint, redirect, render_template, request, url_for
from werkzeug.wrappers import Response

from blocksight.engine.errors import BlocksightError
from blocksight.webui.access import (
    GUEST_COOKIE,
    HOST_COOKIE,
    HOST_COOKIE_LIFETIME,
    for_anyone,
    outside_url,
    set_key,
)
from blocksight.webui.keys import CODE_LENGTH, Invitation
from blocksight.webui.services import current_network, services

# The cookie outlasts its code, so that a guest is told of the end and not taken for a stranger.
_GRACE = timedelta(hours=12)
_OUR_PATH = re.compile(r"/(?!/)[\w/#?=&-]*", re.ASCII)
_PASTED_LINK = re.compile(r"/(host|join)/(\w+)", re.ASCII)

blueprint = Blueprint("joining", __name__)


def host_url(key: str) -> str:
    return outside_url(url_for("joining.host", key=key))


@blueprint.get("/join")
@for_anyone
def join_by_code() -> Response | str:
    """It takes a pasted link too, as an iPhone's home-screen app is given no links."""
    if not (typed := request.args.get("code")):
        return render_template("club/join.html")
    if link := _PASTED_LINK.search(typed):
        return redirect(url_for(f"joining.{link[1]}", key=link[2]))
    return _let_in(_invitation_with(_plain(typed)))


@blueprint.get("/join/<key>")
@for_anyone
def join(key: str) -> Response:
    if len(_plain(key)) == CODE_LENGTH:
        return _let_in(_invitation_with(_plain(key)))
    invitation = services().clubs.keys_for(key).invitation_of(key)
    if invitation and services().has_guests:
        return _let_in(invitation)
    if then := _next_path():  # a printed card outlives its code, and the phone may have a newer
        return redirect(then)
    raise BlocksightError("not-joined", "This code is out of date. Scan the host's new one.")


@blueprint.route("/host/<key>", methods=["GET", "POST"])
@for_anyone
def host(key: str) -> Response | str:
    """A browser holds one host's key. It asks before it gives up one that still works."""
    held = request.cookies.get(HOST_COOKIE, "")
    if not _is_hosts(key):
        raise BlocksightError(
            "not-joined", "This link opens no club. It was cut short, replaced, or its club erased."
        )
    if request.method != "POST" and held != key and _is_hosts(held):
        return render_template("club/switch.html", held_url=host_url(held))
    response = redirect(url_for("pages.home"))
    set_key(response, HOST_COOKIE, key, HOST_COOKIE_LIFETIME)
    response.delete_cookie(GUEST_COOKIE)
    return response


@blueprint.post("/leave")
@for_anyone
def leave() -> Response:
    """Stop being a guest, and forget a host's key that has ended."""
    response = redirect(url_for("pages.home"))
    response.delete_cookie(GUEST_COOKIE)
    if not _is_hosts(request.cookies.get(HOST_COOKIE, "")):
        response.delete_cookie(HOST_COOKIE)
    return response


def _is_hosts(key: str) -> bool:
    return bool(services().public) and services().clubs.keys_for(key).is_hosts(key)


def _plain(code: str) -> str:
    return re.sub(r"[\W_]", "", code).upper()


def _invitation_with(code: str) -> Invitation:
    with services().rates.guess(current_network()):
        if services().has_guests and (invitation := services().clubs.invitation_with(code)):
            return invitation
        raise BlocksightError(
            "not-joined", "No club has this code now. Check it against the host's screen."
        )


def _next_path() -> str | None:
    then = request.args.get("then", "")
    return then if _OUR_PATH.fullmatch(then) else None


def _let_in(invitation: Invitation) -> Response:
    response = redirect(_next_path() or url_for("pages.home"))
    set_key(response, GUEST_COOKIE, invitation.key, invitation.ends_at - datetime.now(UTC) + _GRACE)
    return response
