"""The games by name. Whoever holds a `Game` need not know which one it is."""

from importlib import import_module
from typing import cast

from blocksight.answer import SCHEMA
from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import Options
from blocksight.games.protocol import Game, Hint, Json, Placement

__all__ = ["GAME_NAMES", "Game", "Hint", "Json", "Options", "Placement", "game_named", "game_of"]

# Module and attribute, so that a game is imported only when it is played.
_GAMES = {
    "blokus": ("blocksight.games.blokus", "BLOKUS"),
    "duo": ("blocksight.games.blokus", "BLOKUS_DUO"),
    "blockness": ("blocksight.games.blockness", "BLOCK_NESS"),
}
GAME_NAMES = tuple(_GAMES)


def game_named(name: str) -> Game:
    """Raises `unknown-game`."""
    if name not in GAME_NAMES:
        raise BlocksightError("unknown-game", f"The game must be one of: {', '.join(GAME_NAMES)}.")
    module, attribute = _GAMES[name]
    return cast(Game, getattr(import_module(module), attribute))


def game_of(data: Json) -> Game:
    """The game that a JSON position names, or else the one whose keys it has."""
    schema = data.get("schema")
    if isinstance(schema, int) and schema > SCHEMA:
        raise BlocksightError(
            "newer-format", f"This version reads only schema {SCHEMA}. Update blocksight."
        )
    if name := data.get("game"):
        return game_named(name.strip().lower() if isinstance(name, str) else "")
    if "error" in data:
        raise BlocksightError("bad-json", "This is a saved error, not a position. Read it again.")
    for game in map(game_named, GAME_NAMES):
        if game.recognises(data):
            return game
    raise BlocksightError(
        "bad-json", 'This is not a position: it names no "game". Save one with `read --json`.'
    )
