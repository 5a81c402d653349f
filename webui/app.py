"""The app factory."""

import io
import mimetypes
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import IO, Any

import numpy as np
from filelock import FileLock, Timeout
from flask import Flask, Request

from blocksight.club.backup import spool
from blocksight.club.club import Club
from blocksight.club.store import StoreError
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.reading.photos import read_photo
from blocksight.vision.photo import WORKING_LONG_SIDE
from blocksight.webui import access, assets, errors, pages
from blocksight.webui import games as game_routes
from blocksight.webui.api import (
    games,
    history,
    players,
    profiles,
    reading,
    rules,
    settings,
    study,
    tables,
    transfer,
    views,
)
from blocksight.webui.decode_queue import DecodeQueue
from blocksight.webui.services import CODE_LIFETIME, EXTENSION, Services, current_club

LOCK_FILE = "server.lock"
API_PREFIX = "/api/v1"
PAGE_BLUEPRINTS = (
    access.blueprint,
    assets.blueprint,
    pages.blueprint,
    *game_routes.PAGE_BLUEPRINTS,
)
API_BLUEPRINTS = (
    games.blueprint,
    history.blueprint,
    players.blueprint,
    profiles.blueprint,
    reading.blueprint,
    rules.blueprint,
    settings.blueprint,
    study.blueprint,
    tables.blueprint,
    transfer.blueprint,
    views.blueprint,
    *game_routes.API_BLUEPRINTS,
)


class _Request(Request):
    def _get_file_stream(self, total_content_length: int | None, *_: Any, **__: Any) -> IO[bytes]:
        """The system's temporary folder may be too small for a backup."""
        is_small = (total_content_length or 0) <= access.MAX_BODY_BYTES
        return io.BytesIO() if is_small else spool(current_club().folder)


def open_services(
    data_dir: Path, lan_hosts: Sequence[str] = (), code_lifetime: timedelta = CODE_LIFETIME
) -> Services:
    """Raises `folder-in-use` if another app has this data folder."""
    club, lock = Club(data_dir), FileLock(data_dir / LOCK_FILE, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        club.close()
        raise BlocksightError(
            "folder-in-use",
            f"blocksight is running already with the games in {data_dir}. Use that one, "
            "or choose another folder with --data.",
        ) from None
    except OSError:
        pass  # on a full disk the history must still open
    with suppress(StoreError):
        club.store.tidy()
    hosts = tuple(host.lower() for host in lan_hosts)
    return Services(club, DecodeQueue(), hosts, lock, code_lifetime)


def warm_up(services: Services) -> None:
    """Load the models and add up the standings now, so that the evening starts quickly."""
    blank = np.zeros((WORKING_LONG_SIDE, WORKING_LONG_SIDE, 3), np.uint8)
    with suppress(NoBoardError):
        services.queue.run(lambda: read_photo(blank))
    services.club.standings()


def create_app(services: Services) -> Flask:
    # Windows can have .js registered as plain text, which browsers refuse to run as a module.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("application/manifest+json", ".webmanifest")
    app = Flask(__name__)
    app.request_class = _Request
    app.extensions[EXTENSION] = services
    app.json.sort_keys = False  # type: ignore[attr-defined]
    errors.install(app)
    for blueprint in PAGE_BLUEPRINTS:
        app.register_blueprint(blueprint)
    for blueprint in API_BLUEPRINTS:
        app.register_blueprint(blueprint, url_prefix=API_PREFIX)
    return app
