"""Games to and from files."""

from collections.abc import Iterable
from tempfile import TemporaryFile

from flask import Blueprint, Response, jsonify, send_file

from blocksight.club.backup import ZIP_START, restore_backup, write_backup
from blocksight.club.importing import import_games
from blocksight.engine.errors import BlocksightError
from blocksight.export.as_csv import games_as_csv
from blocksight.export.as_json import games_as_json
from blocksight.export.formats import content_of, mime_types
from blocksight.model.saved import SCHEMA
from blocksight.reading.files import MAX_HISTORY_BYTES
from blocksight.webui.access import ANY_SIZE, accepts_upload, host_only
from blocksight.webui.api.bodies import uploaded
from blocksight.webui.api.study import answer_at
from blocksight.webui.api.views import jpegs_of
from blocksight.webui.services import services

blueprint = Blueprint("transfer", __name__)


@blueprint.get("/games/<game_id>/export.<extension>")
def export_game(game_id: str, extension: str) -> Response:
    stored, game = services().store.games.get(game_id), answer_at(game_id).played
    types = mime_types(game.name)
    if extension not in types:
        raise BlocksightError("not-found", f"This game exports as: {', '.join(types)}.")
    is_whole = game == stored.game
    jpegs = jpegs_of(stored.photos) if stored.photos and is_whole and extension == "json" else []
    content = content_of(game, extension, game_id if is_whole else None, jpegs)
    name = f"{game.name}-{str(game.played_at).partition('T')[0]}-{game_id}.{extension}"
    return download([content], types[extension], name)


@blueprint.get("/export.json")
def export_json() -> Response:
    games = services().store.games.everything()
    return download(games_as_json(games), "application/json", "blocksight-history.json")


@blueprint.get("/export.csv")
def export_csv() -> Response:
    games = services().store.games.everything()
    return download(games_as_csv(games), "text/csv", "blocksight-history.csv")


@blueprint.get("/backup.zip")
@host_only
def backup() -> Response:
    file = TemporaryFile(dir=services().store.folder)  # noqa: SIM115 - the response closes it
    write_backup(services().store, file)
    size = file.tell()
    file.seek(0)
    response = send_file(file, "application/zip", True, "blocksight-backup.zip")
    response.content_length = size
    return response


@blueprint.post("/import")
@accepts_upload(ANY_SIZE)
@host_only
def import_file() -> Response:
    store, stream = services().store, uploaded("file").stream
    is_backup = stream.read(len(ZIP_START)) == ZIP_START
    stream.seek(0)
    if is_backup:
        imported = restore_backup(store, stream)
        services().tables.forget()
    else:
        imported = import_games(store, stream.read(MAX_HISTORY_BYTES + 1))
    services().standings.between()  # now, so that they open at once
    return jsonify(schema=SCHEMA, imported=imported.ids, already_here=imported.already_here)


def download(pieces: Iterable[str] | Iterable[bytes], mime_type: str, file_name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    return Response(pieces, mimetype=mime_type, headers=headers)
