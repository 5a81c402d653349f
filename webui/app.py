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
from flask import Flask, Request, request

from blocksight.club.backup import spool
from blocksight.club.club import Club
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.reading.photos import read_photo
from blocksight.vision.photo import WORKING_LONG_SIDE
from blocksight.webui import access, assets, errors, gate, joining, pages, room, sharing
from blocksight.webui import games as game_routes
from blocksight.webui.api import (
    club,
    computer,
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
from blocksight.webui.api import room as room_api
from blocksight.webui.clubs import Clubs, Public, tidied
from blocksight.webui.decode_queue import DecodeQueue
from blocksight.webui.keys import CODE_LIFETIME
from blocksight.webui.services import EXTENSION, Services, sender, services

LOCK_FILE = "server.lock"
API_PREFIX = "/api/v1"
PAGE_BLUEPRINTS = (
    access.blueprint,
    assets.blueprint,
    joining.blueprint,
    pages.blueprint,
    room.blueprint,
    sharing.pages,
    *game_routes.PAGE_BLUEPRINTS,
)
API_BLUEPRINTS = (
    club.blueprint,
    computer.blueprint,
    games.blueprint,
    history.blueprint,
    players.blueprint,
    profiles.blueprint,
    reading.blueprint,
    room_api.blueprint,
    rules.blueprint,
    settings.blueprint,
    sharing.api,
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
        return io.BytesIO() if is_small else spool(services().club.folder)


class _App(Flask):
    request_class = _Request

    def log_exception(self, exc_info: Any) -> None:
        """By the route's pattern, as a path may hold a key."""
        self.logger.error("Exception on %s %s", request.method, request.url_rule, exc_info=exc_info)


def open_services(
    data_dir: Path,
    lan_hosts: Sequence[str] = (),
    code_lifetime: timedelta = CODE_LIFETIME,
    public: Public | None = None,
) -> Services:
    """Raises `folder-in-use` if another app has this data folder."""
    own, lock = Club(data_dir), FileLock(data_dir / LOCK_FILE, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        own.close()
        raise BlocksightError(
            "folder-in-use",
            f"blocksight is running already with the games in {data_dir}. Use that one, "
            "or choose another folder with --data.",
        ) from None
    except OSError:
        pass  # on a full disk the history must still open
    hosts = tuple(host.lower() for host in lan_hosts)
    return Services(
        Clubs(tidied(own), code_lifetime, public), DecodeQueue(sender), hosts, public, lock
    )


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
    app = _App(__name__)
    access.for_anyone(app.view_functions["static"])
    if services.public:
        app.wsgi_app = gate.behind_proxy(app.wsgi_app, services.public.url)  # type: ignore[method-assign, assignment]
    app.extensions[EXTENSION] = services
    app.json.sort_keys = False  # type: ignore[attr-defined]
    errors.install(app)
    for blueprint in PAGE_BLUEPRINTS:
        app.register_blueprint(blueprint)
    for blueprint in API_BLUEPRINTS:
        app.register_blueprint(blueprint, url_prefix=API_PREFIX)
    return app
