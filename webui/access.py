"""Who gets in, and with what: every request passes these checks before its body is read.

A view says who may use it by a mark below its route decorator. One with no mark is the host's.
"""

import shutil
from collections.abc import Callable
from contextlib import ExitStack
from datetime import timedelta
from enum import Enum, auto
from http import HTTPStatus
from typing import Any, TypeVar

from flask import Blueprint, Response, current_app, g, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from blocksight.club.store.database import club_full, disk_full
from blocksight.engine.errors import BlocksightError
from blocksight.webui import gate
from blocksight.webui.clubs import OWN
from blocksight.webui.rates import NEW_CLUBS, UPLOADS
from blocksight.webui.services import (
    Role,
    Visit,
    current_club,
    current_keys,
    current_network,
    services,
    visit,
)

# Enough for any one game with its record. Views that take files say so with `accepts_upload`.
MAX_BODY_BYTES = 1 << 20
# A multipart form's boundaries and text fields, beside the file.
FORM_BYTES = 64 * 1024
# For a backup. The disk is the limit, or the club's share of it.
ANY_SIZE = 1 << 50
# There are two, so that a host who visits another club keeps their own.
HOST_COOKIE, GUEST_COOKIE = "blocksight-host", "blocksight-table"
# The longest that browsers allow. Each visit to the start page begins it anew.
HOST_COOKIE_LIFETIME = timedelta(days=400)
_FROM_A_CAMERA = ("tables.add_frame", "tables.keep_camera")

View = TypeVar("View", bound=Callable[..., object])

blueprint = Blueprint("access", __name__)


class Audience(Enum):
    HOST = auto()
    GUESTS = auto()
    """And the host."""
    STRANGERS = auto()
    """And guests, and the host. A stranger sees an empty club, and only where they may found."""
    ANYONE = auto()
    """The view gets no club."""


def _mark(**marks: object) -> Callable[[View], View]:
    def mark(view: View) -> View:
        vars(view).update(marks)
        return view

    return mark


host_only = _mark(audience=Audience.HOST)
for_guests = _mark(audience=Audience.GUESTS)
for_strangers = _mark(audience=Audience.STRANGERS)
for_anyone = _mark(audience=Audience.ANYONE)
founds_club = _mark(audience=Audience.GUESTS, founds=True)
"""For guests; and a stranger who uses it becomes the host of a new club."""
host_founds_club = _mark(audience=Audience.HOST, founds=True)
"""The same, but not for guests."""


def accepts_upload(max_file_bytes: int) -> Callable[[View], View]:
    """Raise a view's limit on the size of a request."""
    return _mark(max_file_bytes=max_file_bytes)


def is_host() -> bool:
    return visit().role is Role.HOST


def holds_key() -> bool:
    """Whether the browser has been let in at some time. Its key may have ended since."""
    return bool(request.cookies.get(GUEST_COOKIE) or request.cookies.get(HOST_COOKIE))


def outside_url(path: str) -> str:
    """The address of one of our paths, as phones reach it."""
    return services().url(request.environ["SERVER_PORT"]) + path


def join_url(then: str | None = None) -> str:
    """What a QR code holds: it lets a guest in, and goes on to the path `then`."""
    if not services().has_guests:
        raise BlocksightError("not-found", "Start `blocksight serve --lan` to invite phones.")
    return outside_url(url_for("joining.join", key=current_keys().invitation().key, then=then))


def set_key(response: BaseResponse, name: str, key: str, lifetime: timedelta) -> None:
    is_secure = bool(services().public)
    response.set_cookie(name, key, lifetime, httponly=True, samesite="Lax", secure=is_secure)


@blueprint.before_app_request
def _admit() -> None:
    audience = _marked("audience", Audience.HOST if request.endpoint else Audience.STRANGERS)
    if audience is not Audience.ANYONE:
        g.visit = _identify()
    # A guest whose code has ended must not found a club with a game that was meant for another.
    is_newcomer = services().welcomes_strangers and not holds_key()
    is_founder = is_newcomer and _marked("founds", False) and request.method == "POST"
    # Size first: after any other refusal the server still has to take the body off the wire.
    _check_size(is_founder)
    gate.check_way_in()
    if is_newcomer and audience is Audience.STRANGERS:
        g.visit = Visit(club=services().clubs.empty)
    elif not is_founder and audience is not Audience.ANYONE:
        _check_role(audience)
    if services().public:
        _check_rates()
    if is_founder:
        _found()


@blueprint.after_app_request
def _finish(response: Response) -> Response:
    # A photo that shows no board is kept too, so that a person can place its corners.
    is_saved = response.status_code < HTTPStatus.BAD_REQUEST or (
        response.status_code == HTTPStatus.UNPROCESSABLE_ENTITY
    )
    if "founding" in g and is_saved:
        set_key(response, HOST_COOKIE, current_keys().host_key(), HOST_COOKIE_LIFETIME)
        services().clubs.keep(g.pop("founding"))
    elif services().public and is_host() and request.endpoint == "pages.home":
        set_key(response, HOST_COOKIE, request.cookies[HOST_COOKIE], HOST_COOKIE_LIFETIME)
    return gate.add_headers(response)


@blueprint.teardown_app_request
def _clear_up(_: BaseException | None) -> None:
    g.pop("held", ExitStack()).close()
    if "founding" in g:
        services().clubs.erase(g.pop("founding"))


def _marked(name: str, default: Any) -> Any:
    return getattr(current_app.view_functions.get(request.endpoint or ""), name, default)


def _identify() -> Visit:
    """A host who has joined another club is a guest there until they leave."""
    clubs, own = services().clubs, None
    host_key, guest_key = (request.cookies.get(name, "") for name in (HOST_COOKIE, GUEST_COOKIE))
    if gate.is_at_the_computer():
        own = clubs.keys(OWN)
    elif services().public and clubs.keys_for(host_key).is_hosts(host_key):
        own = clubs.keys_for(host_key)
    keys = clubs.keys_for(guest_key)
    if keys != own and services().has_guests and (invitation := keys.invitation_of(guest_key)):
        return Visit(Role.GUEST, keys, clubs.get(keys.club_id).as_guest(invitation.made_at))
    return Visit(Role.HOST, own, clubs.get(own.club_id)) if own else Visit()


def _check_role(audience: Audience) -> None:
    if visit().role is Role.STRANGER:
        why = "The code or link that let you in has ended. " if holds_key() else ""
        raise BlocksightError("not-joined", f"{why}Scan the host's QR code, or type its letters.")
    if audience is Audience.HOST and not is_host():
        where = "" if services().public else ", on the computer that runs blocksight"
        raise BlocksightError("host-only", f"Only the host can do this{where}.")


def _check_size(is_founder: bool) -> None:
    limit, length = _marked("max_file_bytes", MAX_BODY_BYTES), request.content_length or 0
    if limit == ANY_SIZE and not (is_host() or is_founder):
        limit = MAX_BODY_BYTES
    elif limit == ANY_SIZE:
        public, keys = services().public, visit().keys
        limit = shutil.disk_usage(services().club.folder).free
        is_own = keys and keys.club_id == OWN
        if public and not is_own and length > public.club_bytes + MAX_BODY_BYTES:
            raise club_full(public.club_bytes)
        if length > limit:
            raise disk_full()
    request.max_content_length = limit + FORM_BYTES
    if "Transfer-Encoding" in request.headers:
        raise BlocksightError("length-required", "Send the request with a Content-Length header.")
    if length > limit + FORM_BYTES:
        raise BlocksightError(
            "too-large", f"This is over the limit of {limit >> 20} MB. Send a smaller file."
        )


def _check_rates() -> None:
    rates = services().rates
    if request.content_length:
        g.held = ExitStack()
        g.held.enter_context(rates.under_way(current_network()))
    if request.endpoint in _FROM_A_CAMERA and request.view_args:
        table = current_club().store.tables.get(request.view_args["table_id"])
        rates.follow(current_keys().club_id, table.id)
    elif _marked("max_file_bytes", None):
        rates.spend(UPLOADS, current_network())


def _found() -> None:
    """The request goes on as that of a new club's host. If it fails, the club goes again."""
    clubs = services().clubs
    services().rates.spend(NEW_CLUBS, current_network())
    # Wait for the whole body, so that an upload that stalls holds no club's place.
    _ = request.files if (request.content_length or 0) > MAX_BODY_BYTES else request.get_data()
    g.founding = club_id = clubs.found()
    g.visit = Visit(Role.HOST, clubs.keys(club_id), clubs.get(club_id))
