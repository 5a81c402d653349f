"""Who gets in, and with what: every request passes these checks before its body is read."""

import hmac
import shutil
from collections.abc import Callable
from datetime import UTC, datetime
from functools import wraps
from ipaddress import ip_address
from typing import ParamSpec, TypeVar

from flask import Blueprint, Response, current_app, redirect, request, url_for
from werkzeug.wrappers import Response as BaseResponse

from blocksight.club.store.database import disk_full
from blocksight.engine.errors import BlocksightError
from blocksight.webui.services import Services, services

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")
# Enough for any one game with its record. Views that take files say so with `accepts_upload`.
MAX_BODY_BYTES = 1 << 20
# A multipart form's boundaries and text fields, beside the file.
FORM_BYTES = 64 * 1024
# What a phone may fetch before it has joined: the way in, and the looks of the page that says so.
OPEN_ENDPOINTS = ("access.join", "assets.file", "static")
GUEST_COOKIE = "blocksight-table"
# For a backup, from the host. The disk is the limit.
ANY_SIZE = 1 << 50

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
View = TypeVar("View", bound=Callable[..., object])

blueprint = Blueprint("access", __name__)


def is_host() -> bool:
    """The host is whoever sits at the computer and opens it as localhost."""
    peer = request.remote_addr
    return peer is not None and ip_address(peer).is_loopback and _host_name() in LOOPBACK_HOSTS


def host_only(view: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    @wraps(view)
    def guarded(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if not is_host():
            raise BlocksightError(
                "host-only", "Only the host can do this, on the computer that runs blocksight."
            )
        return view(*args, **kwargs)

    return guarded


def _mark(name: str, value: object) -> Callable[[View], View]:
    def mark(view: View) -> View:
        vars(view)[name] = value
        return view

    return mark


for_guests = _mark("audience", "guests")
for_strangers = _mark("audience", "strangers")
founds_club = _mark("audience", "founders")
for_anyone = _mark("audience", "anyone")


def accepts_upload(max_file_bytes: int) -> Callable[[View], View]:
    """Raise a view's limit on the size of a request. Put it below the route decorator."""

    def mark(view: View) -> View:
        vars(view)["max_file_bytes"] = max_file_bytes
        return view

    return mark


def join_url(table: Services, port: int | str) -> str:
    """What the QR code holds. Plain HTTP, so that a single photo meets no certificate warning."""
    return f"http://{table.lan_hosts[0]}:{port}/join/{table.invitation()[0]}"


@blueprint.get("/join/<key>")
def join(key: str) -> BaseResponse:
    if not _is_join_key(key):
        raise BlocksightError("not-joined", "This code is out of date. Scan the host's new one.")
    response = redirect(url_for("pages.home"))
    left = services().invitation()[1] - datetime.now(UTC)
    response.set_cookie(GUEST_COOKIE, key, max_age=left, httponly=True, samesite="Lax")
    return response


@blueprint.before_app_request
def _admit() -> None:
    # Size first: after any other refusal the server still has to take the body off the wire.
    _check_size()
    _check_host_and_origin()
    if is_host() or request.endpoint in OPEN_ENDPOINTS:
        return
    if not _is_join_key(request.cookies.get(GUEST_COOKIE, "")):
        raise BlocksightError("not-joined", "Scan the QR code on the host's screen to join.")


@blueprint.after_app_request
def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _check_size() -> None:
    view = current_app.view_functions.get(request.endpoint or "")
    limit = getattr(view, "max_file_bytes", MAX_BODY_BYTES)
    if limit == ANY_SIZE and not is_host():
        limit = MAX_BODY_BYTES
    elif limit == ANY_SIZE:
        limit = shutil.disk_usage(services().club.folder).free
        if (request.content_length or 0) > limit:
            raise disk_full()
    request.max_content_length = limit + FORM_BYTES
    if "Transfer-Encoding" in request.headers:
        raise BlocksightError("length-required", "Send the request with a Content-Length header.")
    if (request.content_length or 0) > limit + FORM_BYTES:
        raise BlocksightError(
            "too-large", f"This is over the limit of {limit >> 20} MB. Send a smaller file."
        )


def _check_host_and_origin() -> None:
    """Keep out other web sites, which a browser would let post here or rebind a name to us."""
    if _host_name() not in (*LOOPBACK_HOSTS, *services().lan_hosts):
        raise BlocksightError("foreign-host", "Open the address that `blocksight serve` printed.")
    origin = request.headers.get("Origin")
    if origin is not None and origin.lower() != f"{request.scheme}://{request.host}".lower():
        raise BlocksightError("foreign-origin", "Requests from other web sites are refused.")


def _host_name() -> str:
    name, colon, port = request.host.lower().rpartition(":")
    return name if colon and port.isdigit() else request.host.lower()


def _is_join_key(key: str) -> bool:
    if not services().lan_hosts:
        return False
    return hmac.compare_digest(key.encode(), services().invitation()[0].encode())
