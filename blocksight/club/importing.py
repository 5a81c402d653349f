"""Files into the store: our exports, `read --json` answers, records and text grids."""

import json
from contextlib import closing
from dataclasses import replace

from blocksight.club.pictures import MAX_LONG_SIDE, kept_picture
from blocksight.club.store import Cause, Picture, Store
from blocksight.club.store.copies import scratch_folder
from blocksight.club.store.merging import Imported, merge
from blocksight.engine.errors import BlocksightError
from blocksight.model.game import Game
from blocksight.model.saved import game_to_dict, spelt_out
from blocksight.model.stamps import fingerprint
from blocksight.reading.files import parse_games
from blocksight.reading.photos import MAX_VIEWS
from blocksight.vision.photo import decode_cost_bytes

_MAX_PHOTO_COST_BYTES = 32 * MAX_LONG_SIDE**2
# Stored fingerprints were made of these keys, so a later format must not add to them.
_TELLING = (
    *("game", "title", "played_at", "players", "options", "position", "record"),
    *("hints", "stood", "reopened"),
)


def import_games(store: Store, content: bytes) -> Imported:
    """Keep every game in the file, or none. They are judged apart, so that nobody has to wait."""
    seen, repeats = set(), 0
    with (
        scratch_folder(store.folder) as scratch,
        closing(Store.in_folder(scratch, store.database.max_bytes)) as apart,
    ):
        with apart.database.writing():
            for game, jpegs in parse_games(content):
                game = _with_fingerprint(spelt_out(game))
                if (key := game.file_id or game.fingerprints) in seen:
                    repeats += 1
                    continue
                seen.add(key)
                apart.games.add(game, _pictures(jpegs), cause=Cause.IMPORT, game_id=game.file_id)
        imported = merge(store, apart, by_fingerprint=True)
    return replace(imported, already_here=imported.already_here + repeats)


def _with_fingerprint(game: Game) -> Game:
    """So that a file with no ids of its own is still imported only once."""
    if game.file_id or game.fingerprints:
        return game
    whole = game_to_dict(game)
    saved = json.dumps({key: whole[key] for key in _TELLING} | {"version": 2}, sort_keys=True)
    return replace(game, fingerprints=(fingerprint(saved.encode()),))


def _pictures(jpegs: list[bytes]) -> list[Picture]:
    if len(jpegs) > MAX_VIEWS or any(decode_cost_bytes(j) > _MAX_PHOTO_COST_BYTES for j in jpegs):
        raise BlocksightError("bad-json", f'"photos" must be at most {MAX_VIEWS}, as exported.')
    return [kept_picture(jpeg) for jpeg in jpegs]
