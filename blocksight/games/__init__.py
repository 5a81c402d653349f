"""The table of games. Whoever holds a `BoardGame` need not know which one it is."""

from collections.abc import Iterator
from importlib import import_module
from typing import Any, cast

from blocksight.engine.errors import BlocksightError
from blocksight.games.protocol import BoardGame, Json

# Each game's name, and the folder here whose `GAMES` has it. A game is imported when it is needed.
# Photos and files are shown to the folders in this order.
FOLDERS = {
    "blokus": "blokus",
    "duo": "blokus",
    "blockness": "blockness",
}
GAME_NAMES = tuple(FOLDERS)
AUTO = "auto"


def game_named(name: object) -> BoardGame[Any]:
    """Raises `unknown-game`."""
    if name not in GAME_NAMES:
        raise BlocksightError("unknown-game", f"The game must be one of: {', '.join(GAME_NAMES)}.")
    return cast(BoardGame[Any], import_module(f"{__name__}.{FOLDERS[str(name)]}").GAMES[name])


def candidates(choice: str = AUTO) -> Iterator[BoardGame[Any]]:
    """The game chosen, or for "auto" the first of each folder, which also knows its variants."""
    firsts = {FOLDERS[name]: name for name in reversed(GAME_NAMES)}.values()
    names = [name for name in GAME_NAMES if name in firsts] if choice == AUTO else [choice]
    return map(game_named, names)


def game_of(position: Json) -> BoardGame[Any]:
    """The game that a JSON position names, or else the one whose keys it has."""
    if name := position.get("game"):
        return game_named(name.strip().lower() if isinstance(name, str) else "")
    if "error" in position:
        raise BlocksightError("bad-json", "This is a saved error, not a position. Read it again.")
    for game in map(game_named, GAME_NAMES):
        if game.recognises(position):
            return game
    raise BlocksightError(
        "bad-json", 'This is not a position: it names no "game". Save one with `read --json`.'
    )


def titles(choice: str = AUTO) -> str:
    """For a sentence: "Blokus, Blokus Duo or Block Ness"."""
    *others, last = (game_named(name).title for name in GAME_NAMES if choice in (AUTO, name))
    return f"{', '.join(others)} or {last}" if others else last
