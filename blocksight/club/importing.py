"""Files into the store: our exports, `read --json` answers, records and text grids."""

import hashlib
import json
from base64 import b64decode
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from blocksight.club.pictures import MAX_LONG_SIDE, kept_picture
from blocksight.club.store import Cause, Picture, Store
from blocksight.engine.errors import BlocksightError
from blocksight.model.game import Game
from blocksight.model.saved import game_to_dict, spelt_out
from blocksight.reading.files import parse_games
from blocksight.reading.photos import MAX_VIEWS
from blocksight.vision.photo import decode_cost_bytes

_MAX_PHOTO_COST_BYTES = 32 * MAX_LONG_SIDE**2
# Between batches, the phones at the table get their turn at the database.
_BATCH = 100


@dataclass
class Imported:
    ids: list[str] = field(default_factory=list)
    """Of the games added or brought back."""
    already_here: int = 0

    def note(self, game_id: str, is_news: bool) -> None:
        self.ids += [game_id] * is_news
        self.already_here += not is_news


def import_games(store: Store, content: bytes) -> Imported:
    """Keep every game in the file. One that cannot be used refuses the whole file."""
    for _, photos in parse_games(content):
        _pictures(photos)
    imported, games = Imported(), parse_games(content)
    while batch := [(spelt_out(game), _pictures(photos)) for game, photos in islice(games, _BATCH)]:
        with store.database.writing():
            for game, pictures in batch:
                # So that a file with no ids of its own is still imported only once.
                digest = fingerprint(json.dumps(game_to_dict(game), sort_keys=True).encode())
                if known := store.games.find(game.file_id, None if game.file_id else digest):
                    was_deleted = store.games.restore(known)
                    imported.note(known, mend(store, known, game, pictures) or was_deleted)
                else:
                    stored = store.games.add(
                        game, pictures, cause=Cause.IMPORT, game_id=game.file_id, fingerprint=digest
                    )
                    imported.note(stored.id, True)
    return imported


def mend(store: Store, game_id: str, game: Game, pictures: Sequence[Picture]) -> bool:
    """Give a stored game back its content if it was blanked, and its photos if it has none."""
    stored = store.games.get(game_id)
    here, photos = stored.game, pictures if pictures and not stored.photos else None
    if game.rules.pieces(game.record) and not here.rules.pieces(here.record):
        here = replace(game, played_at=game.played_at or here.played_at)
    elif photos:
        here = replace(here, framing=game.framing)
    else:
        return False
    store.games.update(stored, here, Cause.IMPORT, photos)
    return True


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _pictures(photos: Any) -> list[Picture]:
    problem = BlocksightError(
        "bad-json", f'"photos" must be at most {MAX_VIEWS} photos as exported, in base64.'
    )
    try:
        files = [b64decode(photo, validate=True) for photo in photos]
    except (TypeError, ValueError):
        raise problem from None
    if len(files) > MAX_VIEWS or any(decode_cost_bytes(f) > _MAX_PHOTO_COST_BYTES for f in files):
        raise problem
    return [kept_picture(file) for file in files]
