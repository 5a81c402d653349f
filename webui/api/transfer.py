"""Games to and from files."""

from collections.abc import Iterable

from flask import Blueprint, Response, jsonify

from blocksight.answer import SCHEMA
from blocksight.engine.errors import BlocksightError
from blocksight.export.as_csv import games_as_csv
from blocksight.export.as_json import games_as_json
from blocksight.export.formats import file_stem, formats_for
from blocksight.export.importing import import_cost_bytes, read_games, save_new
from blocksight.export.misreads import save_test_case
from blocksight.vision.photo import MAX_FILE_BYTES
from blocksight.webui.access import accepts_upload, host_only
from blocksight.webui.api.bodies import uploaded
from blocksight.webui.api.games import pictures_of
from blocksight.webui.services import services

blueprint = Blueprint("transfer", __name__)


@blueprint.get("/games/<game_id>/export.<extension>")
def export_game(game_id: str, extension: str) -> Response:
    game = services().store.games.get(game_id)
    formats = formats_for(game.document.game)
    if extension not in formats:
        raise BlocksightError("not-found", f"This game exports as: {', '.join(formats)}.")
    text = formats[extension].write(game, pictures_of(game) if game.photos else [])
    return _download([text], formats[extension].mime_type, f"{file_stem(game)}.{extension}")


@blueprint.get("/export.json")
def export_json() -> Response:
    games = services().store.games.everything()
    return _download(games_as_json(games), "application/json", "blocksight-history.json")


@blueprint.get("/export.csv")
def export_csv() -> Response:
    games = services().store.games.everything()
    return _download(games_as_csv(games), "text/csv", "blocksight-history.csv")


@blueprint.post("/import")
@accepts_upload(MAX_FILE_BYTES)
@host_only
def import_file() -> Response:
    intake = services().intake
    with intake.place():
        games = intake.decode(uploaded("file").stream, read_games, import_cost_bytes)
        imported = save_new(services().store, games)
    return jsonify(schema=SCHEMA, imported=imported, already_here=len(games) - len(imported))


@blueprint.post("/games/<game_id>/test-case")
def keep_as_test_case(game_id: str) -> Response:
    game = services().store.games.get(game_id)
    picture, position = pictures_of(game)[0], game.document.position
    if position["uncertain"]:
        raise BlocksightError(
            "unchecked-cells", "Check the doubtful cells first: a test case must hold the truth."
        )
    return jsonify(schema=SCHEMA, name=save_test_case(services().data_dir, game, picture))


def _download(pieces: Iterable[str], mime_type: str, file_name: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{file_name}"'}
    return Response(pieces, mimetype=mime_type, headers=headers)
