"""cheroot, sized for a room of phones, speaking HTTP and HTTPS on the same port."""

import errno
import io
import socket
import ssl
from contextlib import suppress
from wsgiref.types import WSGIApplication

from cheroot.makefile import MakeFile
from cheroot.server import HTTPConnection, HTTPRequest
from cheroot.wsgi import Server

from blocksight.engine.errors import BlocksightError
from blocksight.webui.decode_queue import QUEUE_LENGTH

# Every upload holds a thread, also one from a phone that has left, so more start as needed.
THREADS, MORE_THREADS, MAX_THREADS = 24, 48, 1000
# A browser opens up to six connections.
WAITING_CONNECTIONS = 6 * QUEUE_LENGTH
# Long enough for a phone at the edge of the Wi-Fi to come back.
SILENCE_SECONDS = 20
MAX_HEADER_BYTES = 64 * 1024
_TLS_HANDSHAKE = b"\x16"
_DISCARD_BYTES = 64 * 1024


class _Request(HTTPRequest):  # type: ignore[misc]
    def send_headers(self) -> None:
        """Drop the body of a refused upload bit by bit; cheroot would hold it all in memory."""
        is_last = self.status.startswith(b"408") or (b"Connection", b"close") in self.outheaders
        if self.chunked_read or is_last:
            self.close_connection = True
        elif not self.status.startswith(b"413"):
            while self.rfile.remaining > 0 and self.rfile.read(_DISCARD_BYTES):
                pass
        if self.close_connection and not self.chunked_read:
            self.rfile.remaining = 0
        super().send_headers()


class _Connection(HTTPConnection):  # type: ignore[misc]
    """Tells HTTPS from HTTP by the first byte.

    This runs in a worker. cheroot's own TLS shakes hands in the accepting thread, where one
    silent phone holds up all the others.
    """

    RequestHandlerClass = _Request
    socket: socket.socket
    rfile: io.IOBase
    wfile: io.IOBase
    _is_new = True

    def communicate(self) -> bool:
        if self._is_new:
            self._is_new = False
            try:
                if self.socket.recv(1, socket.MSG_PEEK) == _TLS_HANDSHAKE:
                    if self.server.tls is None:
                        return False
                    self._start_tls(self.server.tls)
            except OSError:
                # Routine: browsers open spare connections, and hang up on a new certificate.
                return False
        return bool(super().communicate())

    def close(self) -> None:
        with suppress(OSError):
            super().close()

    def _start_tls(self, tls: ssl.SSLContext) -> None:
        self.rfile.close()
        self.wfile.close()
        self.socket = secure = tls.wrap_socket(
            self.socket, server_side=True, do_handshake_on_connect=False
        )
        self.rfile = MakeFile(secure, "rb", self.rbufsize)
        self.wfile = MakeFile(secure, "wb", self.wbufsize)
        self.ssl_env = {"wsgi.url_scheme": "https", "HTTPS": "on"}
        secure.do_handshake()


class WebServer(Server):  # type: ignore[misc]
    """Listens once made. `serve()` then answers until `stop()`."""

    ConnectionClass = _Connection
    keep_alive_conn_limit = WAITING_CONNECTIONS
    max_request_header_size = MAX_HEADER_BYTES

    def __init__(
        self, app: WSGIApplication, address: str, port: int, tls: ssl.SSLContext | None = None
    ) -> None:
        super().__init__(
            (address, port),
            app,
            numthreads=THREADS,
            max=MAX_THREADS,
            request_queue_size=WAITING_CONNECTIONS,
            timeout=SILENCE_SECONDS,
            shutdown_timeout=1,
            server_name="blocksight",
        )
        self.tls = tls
        try:
            self.prepare()
        except OSError as error:
            if f"[Errno {errno.EADDRNOTAVAIL}]" in str(error):  # cheroot keeps only the words
                message = f"{address} is not an address of this computer. Check --bind."
                raise BlocksightError("bad-option", message) from error
            raise BlocksightError(
                "port-in-use",
                f"Cannot listen on port {port}: it is taken or reserved. Is blocksight running "
                "already? Choose another port with --port.",
            ) from error

    def process_conn(self, conn: _Connection) -> None:
        if self.requests.idle <= self.requests.qsize:
            self.requests.grow(MORE_THREADS)
        super().process_conn(conn)

    @property
    def port(self) -> int:
        return int(self.bind_addr[1])
