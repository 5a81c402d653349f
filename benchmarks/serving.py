"""A real `blocksight serve` and a real browser, for benchmarks, screenshots and tests."""

import argparse
import http.client
import json
import os
import re
import secrets
import shutil
import ssl
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Playwright

LOOPBACK = "127.0.0.1"
# The browser resolves this to loopback, yet treats it as it treats an address on the Wi-Fi.
LAN_NAME = "table.test"
NO_CHROMIUM = (
    "Chromium was not found. Install it (Debian: apt install chromium), "
    "or name a browser in the environment variable CHROMIUM."
)
PHONE: dict[str, Any] = {
    "viewport": {"width": 390, "height": 720},
    "is_mobile": True,
    "has_touch": True,
}
DESKTOP: dict[str, Any] = {"viewport": {"width": 1280, "height": 860}}

_QUIET_BROWSER = (
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--no-proxy-server"),
    f"--host-resolver-rules=MAP {LAN_NAME} {LOOPBACK}, MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}",
)
_PATIENCE_SECONDS = 300
_STOP_SECONDS = 30


@dataclass(frozen=True)
class Served:
    process: subprocess.Popen[str]
    port: int
    welcome: str
    trust: ssl.SSLContext | None = None
    """For HTTPS."""
    headers: dict[str, str] = field(default_factory=dict)

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    def call(self, method: str, path: str, body: Any = None) -> tuple[int, Any]:
        """The status and JSON of an API request."""
        content = None if body is None else json.dumps(body).encode()
        return self._send(method, path, content, "application/json")

    def upload(self, path: str, photo: bytes, name: str = "photo.jpg") -> tuple[int, Any]:
        boundary = secrets.token_hex()
        head = f'--{boundary}\r\nContent-Disposition: form-data; name="photo"; filename="{name}"'
        parts = [f"{head}\r\n\r\n".encode(), photo, f"\r\n--{boundary}--\r\n".encode()]
        return self._send(
            "POST", path, b"".join(parts), f"multipart/form-data; boundary={boundary}"
        )

    def _send(self, method: str, path: str, content: bytes | None, kind: str) -> tuple[int, Any]:
        connect = (
            http.client.HTTPConnection
            if self.trust is None
            else partial(http.client.HTTPSConnection, context=self.trust)
        )
        with closing(connect(LOOPBACK, self.port, timeout=_PATIENCE_SECONDS)) as link:
            link.request(method, f"/api/v1{path}", content, {"Content-Type": kind, **self.headers})
            response = link.getresponse()
            return response.status, json.loads(response.read() or "null")


@contextmanager
def serving(data_dir: Path, *flags: str, port: int = 0) -> Iterator[Served]:
    """Run the command as a user does."""
    command = [sys.executable, "-m", "blocksight", "serve", "--data", str(data_dir)]
    with subprocess.Popen(
        [*command, "--port", str(port), *flags],
        stdout=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as process:
        try:
            welcome = ""
            for line in process.stdout or ():
                welcome += line
                if "Ctrl-C" in line:
                    break
            address = re.search(r":(\d+)/", welcome)
            if address is None:
                raise RuntimeError("blocksight serve did not start")
            served = Served(process, int(address[1]), welcome)
            served.call("GET", "/settings")  # answered once the models are loaded
            yield served
        finally:
            process.terminate()
            try:
                process.wait(_STOP_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()


def anew(photo: bytes) -> bytes:
    """The same picture as another file, since the same file twice is one game."""
    return photo + secrets.token_bytes(8)


def chosen_parts(parts: Collection[str], description: str | None) -> list[str]:
    """Those named on the command line, or all."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(parts)}")
    names: list[str] = parser.parse_args().parts or list(parts)
    if not set(names) <= set(parts):
        parser.error(f"the parts are: {', '.join(parts)}")
    return names


def measure_parts(parts: Mapping[str, Callable[[Path], None]], description: str | None) -> None:
    """Each chosen part, in a folder of its own."""
    for name in chosen_parts(parts, description):
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


def find_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    return next((path for name in names if name and (path := shutil.which(name))), None)


def launch_chromium(playwright: Playwright, flags: Sequence[str] = ()) -> Browser:
    path = find_chromium()
    if path is None:
        raise SystemExit(NO_CHROMIUM)
    return playwright.chromium.launch(executable_path=path, args=[*_QUIET_BROWSER, *flags])
