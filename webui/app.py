"""The app factory."""

import mimetypes
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from flask import Flask

from blocksight.store import Store, StoreError
from blocksight.webui import access, assets, errors, pages
from blocksight.webui.api import (
    games,
    history,
    kit,
    profiles,
    reading,
    rules,
    settings,
    study,
    tables,
    transfer,
)
from blocksight.webui.intake import Intake
from blocksight.webui.services import EXTENSION, Services

API_PREFIX = "/api/v1"
PAGE_BLUEPRINTS = (access.blueprint, assets.blueprint, pages.blueprint)
API_BLUEPRINTS = (
    games.blueprint,
    history.blueprint,
    kit.blueprint,
    profiles.blueprint,
    reading.blueprint,
    rules.blueprint,
    settings.blueprint,
    study.blueprint,
    tables.blueprint,
    transfer.blueprint,
)


def open_services(data_dir: Path, lan_hosts: Sequence[str] = ()) -> Services:
    store = Store(data_dir)
    with suppress(StoreError):  # on a full disk the history must still open
        store.tidy()
    return Services(data_dir, store, Intake(), tuple(host.lower() for host in lan_hosts))


def create_app(services: Services) -> Flask:
    # Windows can have .js registered as plain text, which browsers refuse to run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.extensions[EXTENSION] = services
    app.json.sort_keys = False  # type: ignore[attr-defined]
    errors.install(app)
    for blueprint in PAGE_BLUEPRINTS:
        app.register_blueprint(blueprint)
    for blueprint in API_BLUEPRINTS:
        app.register_blueprint(blueprint, url_prefix=API_PREFIX)
    return app
