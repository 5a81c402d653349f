"""Games to and from files."""

from collections.abc import Iterable

from flask import Blueprint, Response, jsonify, send_file

from blocksight.club.backup import spool, write_backup
from blocksight.engine.errors import BlocksightError
from blocksight.export.as_csv import games_as_csv
from blocksight.export.as_json import games_as_json
from blocksight.export.formats import content_of, mime_types
from blocksight.model.saved import SCHEMA
from blocksight.model.stamps import local_time
from blocksight.webui.access import (
    ANY_SIZE,
    accepts_upload,
    for_guests,
    for_strangers,
    host_founds_club,
    host_only,
)
from blocksight.webui.api.bodies import uploaded
from blocksight.webui.api.study import answer_at
from blocksight.webui.services import current_club, services

blueprint = Blueprint("transfer", __name__)


@blueprint.get("/games/<game_id>/export.<extension>")
@for_guests
def export_game(game_id: str, extension: str) -> Response:
    stored, game = current_club().store.games.get(game_id), answer_at(game_id).played
    types = mime_types(game.name)
    if extension not in types:
        raise BlocksightError("not-found", f"This game exports as: {', '.join(types)}.")
    is_whole = game == stored.game
    has_photos = stored.photos and is_whole and extension == "json"
    jpegs = current_club().photos.jpegs(stored.photos) if has_photos else []
    content = content_of(game, extension, game_id if is_whole else None, jpegs)
    name = f"{game.name}-{local_time(game.played_at or '').date()}-{game_id}.{extension}"
    return download([content], types[extension], name)


@blueprint.get("/export.json")
@for_strangers
def export_json() -> Response:
    games = current_club().store.games.everything()
    return download(games_as_json(games), "application/json", "blocksight-history.json")


@blueprint.get("/export.csv")
@for_strangers
def export_csv() -> Response:
    games = current_club().store.games.everything()
    return download(games_as_csv(games), "text/csv", "blocksight-history.csv")


@blueprint.get("/backup.zip")
@host_only
def backup() -> Response:
    file = spool(current_club().folder)  # the response closes it
    write_backup(current_club().store, file)
    size = file.tell()
    file.seek(0)
    response = send_file(file, "application/zip", True, "blocksight-backup.zip")
    response.content_length = size
    return response


@blueprint.post("/import")
@accepts_upload(ANY_SIZE)
@host_founds_club
@for_guests
def import_file() -> Response:
    club, stream = current_club(), uploaded("file").stream
    imported = services().queue.run(lambda: club.restore(stream))
    club.standings()  # now, so that they open at once
    return jsonify(schema=SCHEMA, imported=imported.ids, already_here=imported.already_here)


def download(pieces: Iterable[str] | Iterable[bytes], mime_type: str, file_name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    return Response(pieces, mimetype=mime_type, headers=headers)
