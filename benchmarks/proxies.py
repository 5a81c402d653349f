"""Caddy and nginx, run on loopback with the files in deploy/, in front of a real server.

Only what belongs to the machine is changed in a file: names, ports and the certificate.
"""

import os
import re
import shlex
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.serving import LAN_NAME, LOOPBACK, Served, serving
from blocksight.webui.certificate import tls_context

DEPLOY = Path(__file__).resolve().parents[1] / "deploy"
PROXIES = ("caddy", "nginx")
_NAME, _UPSTREAM = "games.example.org", "127.0.0.1:8421"
_START_SECONDS = 60
# No admin port, no certificates from outside, and no questions about ours.
_CADDY_OFFLINE = "admin off\nauto_https off\nocsp_stapling off\n"
_NGINX_TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@dataclass(frozen=True)
class Site:
    url: str
    port: int
    certificate: Path
    log: Path
    """All that the proxy prints."""


def find_proxy(name: str) -> str | None:
    return shutil.which(name, path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def deployed(name: str, folder: Path, *flags: str) -> Iterator[tuple[Site, Served]]:
    """The unit file's command, with further `flags`, behind the proxy of that name."""
    port, unit = free_port(), (DEPLOY / "blocksight.service").read_text()
    changes = {_NAME: f"{LAN_NAME}:{port}", "/var/lib/blocksight": str(folder / "data")}
    command = shlex.split(_changed(re.findall("ExecStart=.* serve (.*)", unit)[0], changes))
    with (
        serving(folder / "data", *command, *flags) as server,
        proxying(name, folder, port, server.port) as site,
    ):
        yield site, server


@contextmanager
def proxying(
    name: str, folder: Path, port: int, upstream: int, changes: Mapping[str, str] = {}
) -> Iterator[Site]:
    site = Site(f"https://{LAN_NAME}:{port}", port, folder / "site.pem", folder / f"{name}.log")
    tls_context(site.certificate, [LAN_NAME, LOOPBACK])
    changes = {_UPSTREAM: f"{LOOPBACK}:{upstream}", **changes}
    arguments = (_caddy if name == "caddy" else _nginx)(folder, site, changes)
    own_files = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(folder))
    with (
        site.log.open("w") as log,
        subprocess.Popen(
            [find_proxy(name) or name, *arguments], env=own_files, stdout=log, stderr=log
        ) as process,
    ):
        try:
            _wait_for(site, process)
            yield site
        finally:
            process.kill()


def _caddy(folder: Path, site: Site, changes: Mapping[str, str]) -> list[str]:
    here = f"{site.url} {{\nbind {LOOPBACK}\ntls {site.certificate} {site.certificate}\n"
    text = _changed((DEPLOY / "Caddyfile").read_text(), {f"{_NAME} {{\n": here, **changes})
    (file := folder / "Caddyfile").write_text(text.replace("{\n", "{\n" + _CADDY_OFFLINE, 1))
    return ["run", "--config", str(file), "--adapter", "caddyfile"]


def _nginx(folder: Path, site: Site, changes: Mapping[str, str]) -> list[str]:
    here = {
        f"/etc/letsencrypt/live/{_NAME}/fullchain.pem": str(site.certificate),
        f"/etc/letsencrypt/live/{_NAME}/privkey.pem": str(site.certificate),
        _NAME: LAN_NAME,
        "listen 80": f"listen {LOOPBACK}:{free_port()}",
        "listen 443": f"listen {LOOPBACK}:{site.port}",
        "listen [::]": "# listen [::]",
    }
    servers = _changed((DEPLOY / "nginx.conf").read_text(), {**here, **changes})
    temporary = "".join(f"{kind}_temp_path {folder / kind};\n" for kind in _NGINX_TEMPORARY)
    (file := folder / "nginx.conf").write_text(
        f"daemon off;\nmaster_process off;\npid {folder / 'nginx.pid'};\nevents {{}}\n"
        f"http {{\naccess_log /dev/stdout;\n{temporary}{servers}}}\n"
    )
    return ["-e", "stderr", "-p", str(folder), "-c", str(file)]


def _changed(text: str, changes: Mapping[str, str]) -> str:
    for old, new in changes.items():
        if old not in text:
            raise RuntimeError(f"{old!r} is no longer in the file")
        text = text.replace(old, new)
    return text


def _wait_for(site: Site, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), socket.create_connection((LOOPBACK, site.port)):
            return
        time.sleep(0.05)
    raise RuntimeError(f"The proxy did not start:\n{site.log.read_text()}")
