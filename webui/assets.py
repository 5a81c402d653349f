"""Static files at addresses that change when the files do, so that browsers keep them for good.

Asking again after each of a page's small modules would take longer than reading the photo.
"""

import hashlib
from functools import cache
from pathlib import Path

from flask import Blueprint, Response, send_from_directory, url_for

from blocksight.webui.access import for_anyone

_FOLDER = Path(__file__).with_name("static")
_YEAR_SECONDS = 365 * 24 * 3600
_EDITION_DIGITS = 10

blueprint = Blueprint("assets", __name__)


@blueprint.app_template_global()
def asset(path: str) -> str:
    return url_for("assets.file", edition=_edition(), path=path)


@blueprint.get("/assets/<edition>/<path:path>")
@for_anyone
def file(edition: str, path: str) -> Response:
    max_age = _YEAR_SECONDS if edition == _edition() else None
    return send_from_directory(_FOLDER, path, max_age=max_age)


@cache
def _edition() -> str:
    content = b"".join(path.read_bytes() for path in sorted(_FOLDER.rglob("*")) if path.is_file())
    return hashlib.sha256(content).hexdigest()[:_EDITION_DIGITS]
