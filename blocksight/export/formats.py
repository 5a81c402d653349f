"""The files that one game can be saved as."""

import io
from collections.abc import Sequence

from PIL import ExifTags, Image

from blocksight.engine.errors import BlocksightError
from blocksight.export.as_csv import games_as_csv
from blocksight.export.as_json import game_as_json, listed
from blocksight.export.pictures import as_image, as_svg
from blocksight.games import display_of, files_of
from blocksight.model.game import Game

MARK = "Written by blocksight"
_MIME_TYPES = {
    "json": "application/json",
    "csv": "text/csv",
    "png": "image/png",
    "svg": "image/svg+xml",
}


def mime_types(name: str) -> dict[str, str]:
    """By file extension."""
    return _MIME_TYPES | {
        extension: each.mime_type for extension, each in files_of(name).FORMATS.items()
    }


def marked(picture: Image.Image, kind: str, **options: int) -> bytes:
    """The picture as a file, with our mark in its tags."""
    file, tags = io.BytesIO(), Image.Exif()
    tags[ExifTags.Base.Software] = MARK
    picture.save(file, kind, exif=tags, **options)
    return file.getvalue()


def content_of(
    game: Game,
    extension: str,
    game_id: str | None = None,
    jpegs: Sequence[bytes] = (),
    source: str | None = None,
) -> bytes:
    """Raises `bad-option` for an extension that this game has no format for."""
    game_id = game_id or game.file_id
    if extension in files_of(game.name).FORMATS:
        return files_of(game.name).FORMATS[extension].write(game, game_id).encode()
    if extension == "json":
        return game_as_json(game, game_id, jpegs, source).encode()
    if extension == "csv":
        return "".join(games_as_csv([listed(game, game_id or "")])).encode()
    if extension == "svg":
        return as_svg(display_of(game.name).drawing(game.record), MARK).encode()
    if extension == "png":
        return marked(as_image(display_of(game.name).drawing(game.record)), "PNG")
    known = ", ".join(f".{each}" for each in mime_types(game.name))
    raise BlocksightError("bad-option", f"A game of {game.kind.title} is saved as one of: {known}.")
