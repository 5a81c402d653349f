"""Every failure becomes an error object under /api, and a readable page elsewhere."""

import errno
import ssl
from http import HTTPStatus
from typing import Any

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import ClientDisconnected, HTTPException

from blocksight.club.store.database import disk_full
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.games import AUTO
from blocksight.model.saved import SCHEMA
from blocksight.reading.photos import no_board
from blocksight.webui.rates import CrowdedError, RateError
from blocksight.webui.services import Role, visit

RETRY_SECONDS = 2

# Any other code is a request that cannot be used as it is: 400.
_STATUS_OF_CODE = {
    "not-joined": HTTPStatus.UNAUTHORIZED,
    "behind-proxy": HTTPStatus.FORBIDDEN,
    "foreign-host": HTTPStatus.FORBIDDEN,
    "foreign-origin": HTTPStatus.FORBIDDEN,
    "host-only": HTTPStatus.FORBIDDEN,
    "hints-off": HTTPStatus.FORBIDDEN,
    "no-profile": HTTPStatus.NOT_FOUND,
    "not-found": HTTPStatus.NOT_FOUND,
    "conflict": HTTPStatus.CONFLICT,
    "deleted-game": HTTPStatus.CONFLICT,
    "played-together": HTTPStatus.CONFLICT,
    "club-full": HTTPStatus.INSUFFICIENT_STORAGE,
    "camera-taken": HTTPStatus.CONFLICT,
    "length-required": HTTPStatus.LENGTH_REQUIRED,
    "too-large": HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    "no-board": HTTPStatus.UNPROCESSABLE_ENTITY,
    "busy": HTTPStatus.TOO_MANY_REQUESTS,
    "rate-limited": HTTPStatus.TOO_MANY_REQUESTS,
    "too-many-tables": HTTPStatus.TOO_MANY_REQUESTS,
    "server-full": HTTPStatus.INSUFFICIENT_STORAGE,
    "bad-store": HTTPStatus.INTERNAL_SERVER_ERROR,
    "store-unavailable": HTTPStatus.SERVICE_UNAVAILABLE,
    "disk-full": HTTPStatus.INSUFFICIENT_STORAGE,
}
_OUT_OF_SPACE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def install(app: Flask) -> None:
    app.register_error_handler(BlocksightError, failure)
    app.register_error_handler(HTTPException, _http_failure)
    app.register_error_handler(OSError, _file_failure)


def failure(error: BlocksightError, status: int | None = None, **extra: Any) -> Response:
    """The response for `error`. `extra` keys stand beside "error" in the JSON."""
    if isinstance(error, NoBoardError):
        error = no_board([error], AUTO)
    names_a_game = {"game_id", "table_id"} & set(request.view_args or ())
    if error.code == "not-found" and names_a_game and visit().role is Role.GUEST:
        remark = "A guest sees only the games begun since the host made the code."
        error = BlocksightError(error.code, f"{error.message} {remark}")
    status = status or _STATUS_OF_CODE.get(error.code, HTTPStatus.BAD_REQUEST)
    if request.path.startswith("/api/"):
        response = jsonify(
            schema=SCHEMA, **extra, error={"code": error.code, "message": error.message}
        )
    else:
        is_at_the_door = error.code == "not-joined" or request.blueprint == "joining"
        page = "club/join.html" if is_at_the_door else "error.html"
        response = make_response(render_template(page, error=error))
    response.status_code = status
    if error.code == "busy":
        response.headers["Retry-After"] = str(RETRY_SECONDS)
    if isinstance(error, RateError):
        response.headers["Retry-After"] = str(error.seconds)
    if isinstance(error, CrowdedError):
        response.headers["Connection"] = "close"
    return response


def _http_failure(error: HTTPException) -> Response:
    if error.code == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:
        return failure(BlocksightError("too-large", "The form has too many or too long fields."))
    if isinstance(error, ClientDisconnected):
        return _stalled()
    code = error.name.lower().replace(" ", "-")
    response = failure(BlocksightError(code, error.description or error.name), error.code)
    response.headers.extend(header for header in error.get_headers() if header[0] == "Allow")
    return response


def _file_failure(error: OSError) -> Response:
    if error.errno in _OUT_OF_SPACE:
        return failure(disk_full())
    if isinstance(error, TimeoutError | ConnectionError | ssl.SSLError):
        return _stalled()
    raise error


def _stalled() -> Response:
    error = BlocksightError("timeout", "The upload stopped arriving. Check the Wi-Fi and retry.")
    return failure(error, HTTPStatus.REQUEST_TIMEOUT)
