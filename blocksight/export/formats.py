"""The files that one game can be saved as."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from blocksight.engine.blokus import VARIANTS
from blocksight.engine.blokus.formats.blksgf_writer import MIME_TYPE
from blocksight.export.as_blksgf import game_as_blksgf
from blocksight.export.as_csv import games_as_csv
from blocksight.export.as_json import game_as_json, listed
from blocksight.games import GAME_NAMES
from blocksight.store import Picture, StoredGame


@dataclass(frozen=True)
class Format:
    mime_type: str
    games: Sequence[str]
    write: Callable[[StoredGame, Sequence[Picture]], str]


_FORMATS = {
    "json": Format("application/json", GAME_NAMES, game_as_json),
    "csv": Format("text/csv", GAME_NAMES, lambda game, _: "".join(games_as_csv([listed(game)]))),
    "blksgf": Format(MIME_TYPE, tuple(VARIANTS), lambda game, _: game_as_blksgf(game.document)),
}


def formats_for(game_name: str) -> dict[str, Format]:
    """By file extension."""
    return {extension: each for extension, each in _FORMATS.items() if game_name in each.games}


def file_stem(game: StoredGame) -> str:
    date = game.document.played_at.partition("T")[0]
    return f"{game.document.game}-{date}-{game.id}"
