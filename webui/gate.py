"""Whether a request was meant for this server, by the way it came, and the headers of a reply."""

from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Response, request
from werkzeug.middleware.proxy_fix import ProxyFix

from blocksight.engine.errors import BlocksightError
from blocksight.webui.services import services

LOOPBACK_HOSTS = ("localhost", "127.0.0.1", "[::1]")
# How the names of the headers that proxies and tunnels add begin.
_PROXY_HEADERS = (
    *("forwarded", "x-forwarded", "via", "x-real-ip", "x-client-ip", "true-client-ip"),
    *("x-original-", "cf-", "cdn-loop", "tailscale-"),
)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def behind_proxy(app: WSGIApplication, url: str) -> WSGIApplication:
    """The app as it is at `url`. Of the one proxy's headers only the sender's address counts."""
    public = urlsplit(url)

    def at_url(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        # nginx names the upstream unless it is told otherwise, and `$host` has no port.
        if _name_in(environ.get("HTTP_HOST", "")) in (public.hostname, *LOOPBACK_HOSTS):
            environ["HTTP_HOST"] = public.netloc
        environ["wsgi.url_scheme"] = public.scheme
        return app(environ, start_response)

    return ProxyFix(at_url, x_for=1, x_proto=0)


def is_at_the_computer() -> bool:
    """Whether the sender sits at this computer, and has opened it as localhost."""
    peer = request.remote_addr
    if services().public or peer is None or _shows_a_proxy():
        return False
    return ip_address(peer).is_loopback and _name_in(request.host) in LOOPBACK_HOSTS


def check_way_in() -> None:
    """Keep out other web sites, which a browser would let post here or rebind a name to us."""
    public = services().public
    if not public and _shows_a_proxy():
        raise BlocksightError(
            "behind-proxy",
            "This request came through a proxy, so blocksight cannot tell who sent it. Whoever "
            "runs it must start it with `blocksight serve --public https://NAME`.",
        )
    names = [urlsplit(public.url).hostname] if public else [*LOOPBACK_HOSTS, *services().lan_hosts]
    if _name_in(request.host) not in names:
        address = public.url if public else "the address that `blocksight serve` printed"
        raise BlocksightError("foreign-host", f"Open {address}.")
    origin = request.headers.get("Origin")
    if origin is not None and origin.lower() != f"{request.scheme}://{request.host}".lower():
        raise BlocksightError("foreign-origin", "Requests from other web sites are refused.")


def add_headers(response: Response) -> Response:
    for name, value in (_HEADERS | {"Cache-Control": "no-store"}).items():
        response.headers.setdefault(name, value)
    return response


def _shows_a_proxy() -> bool:
    """A bare nginx adds no header, but speaks HTTP/1.0, as no browser does."""
    is_old = request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0"
    return is_old or any(name.lower().startswith(_PROXY_HEADERS) for name, _ in request.headers)


def _name_in(host: str) -> str:
    name, colon, port = host.lower().rpartition(":")
    return name if colon and port.isdigit() else host.lower()
