"""Files into the store: our exports, `read --json` answers, .blksgf records and text grids."""

import hashlib
import json
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from blocksight.answer import SCHEMA
from blocksight.engine.blokus.formats.blksgf_reader import read_blksgf
from blocksight.engine.blokus.formats.sgf import looks_like_sgf
from blocksight.engine.errors import BlocksightError
from blocksight.export.as_blksgf import document_of_replay
from blocksight.games import Json, Options, game_of
from blocksight.games.fields import bad_field
from blocksight.games.files import MAX_FILE_BYTES, parse_positions
from blocksight.store import GameDocument, Picture, Store
from blocksight.store.pictures import MAX_LONG_SIDE, picture_of
from blocksight.store.stamps import is_id
from blocksight.vision.photo import decode_cost_bytes

MAX_PHOTOS = 4
# Python's JSON reader needs about this much for each value, and for each byte of text.
_BYTES_PER_VALUE = 80
_BYTES_PER_BYTE = 6
_MAX_PHOTO_COST_BYTES = 16 * MAX_LONG_SIDE**2
# Between batches, the phones at the table get their turn at the database.
_BATCH = 200
_EXPORT_KEY = re.compile(r'"(saved|games)"\s*:')
_ID_DIGITS = 16


@dataclass(frozen=True)
class Incoming:
    id: str
    document: GameDocument
    pictures: tuple[Picture, ...] = ()


def import_cost_bytes(data: bytes) -> int:
    """A generous estimate of the memory that `read_games` needs."""
    values = sum(map(data.count, (b",", b"[", b"{")))
    return _BYTES_PER_VALUE * values + _BYTES_PER_BYTE * len(data) + _MAX_PHOTO_COST_BYTES


def read_games(data: bytes) -> list[Incoming]:
    """Every game in the file. One that cannot be used refuses the whole file."""
    text = _decoded(data)
    if export := _parsed_export(text):
        return list(_exported_games(export))
    # `parse_positions` reads records too, but keeps only their last position.
    if len(data) <= MAX_FILE_BYTES and looks_like_sgf(text):
        documents = [document_of_replay(replay) for replay in read_blksgf(text)]
    else:
        documents = [_document_of_position(position) for position in parse_positions(data)]
    return [Incoming(_id_from_content(document), document) for document in documents]


def save_new(store: Store, games: Iterable[Incoming]) -> list[str]:
    """The ids of the games added or brought back. A game that is here already is left as it is."""
    saved, remaining = [], iter(games)
    while batch := list(islice(remaining, _BATCH)):
        with store.database.writing():
            for game in batch:
                if not store.games.is_taken(game.id):
                    # A copy, so that a long import does not hold on to every game's verdict.
                    store.games.add(replace(game.document), game.pictures, game.id)
                    saved.append(game.id)
                elif store.games.restore(game.id):
                    saved.append(game.id)
    return saved


def _decoded(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")


def _parsed_export(text: str) -> Json | None:
    if not (text.lstrip().startswith("{") and _EXPORT_KEY.search(text)):
        return None
    try:
        export: Json = json.loads(text)
    except (ValueError, RecursionError):
        raise BlocksightError(
            "bad-json", "The file is cut off or damaged: it is not valid JSON. Export it again."
        ) from None
    if export.get("schema") != SCHEMA:
        raise BlocksightError(
            "newer-format", f"This version reads only schema {SCHEMA}. Update blocksight."
        )
    return export


def _exported_games(export: Json) -> Iterator[Incoming]:
    entries = export.get("games", [export.get("saved")])
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise bad_field("games", "a list of games")
    for number, entry in enumerate(entries, start=1):
        try:
            document, game_id = GameDocument.from_dict(entry), entry.get("id")
            if not is_id(game_id):
                game_id = _id_from_content(document)
            yield Incoming(game_id, document, _pictures(entry.get("photos", [])))
        except BlocksightError as error:
            raise BlocksightError(error.code, f"Game {number}: {error.message}") from None


def _pictures(photos: Any) -> tuple[Picture, ...]:
    problem = bad_field("photos", f"at most {MAX_PHOTOS} photos as exported, in base64")
    try:
        files = [b64decode(photo, validate=True) for photo in photos]
    except (TypeError, ValueError):
        raise problem from None
    if len(files) > MAX_PHOTOS or any(decode_cost_bytes(f) > _MAX_PHOTO_COST_BYTES for f in files):
        raise problem
    return tuple(map(picture_of, files))


def _document_of_position(position: Json) -> GameDocument:
    options = Options.from_dict(position)
    return GameDocument.of_answer(game_of(position).judge(position, options), options)


def _id_from_content(document: GameDocument) -> str:
    """So that a file with no ids of its own is still imported only once."""
    content = json.dumps({**document.to_dict(), "played_at": None}, sort_keys=True)
    return hashlib.sha256(content.encode()).hexdigest()[:_ID_DIGITS]
