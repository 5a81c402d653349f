"""The table of games, and each one's parts. A part is imported when it is first needed."""

from functools import cache
from importlib import import_module
from typing import Any, cast

from blocksight.engine.errors import BlocksightError
from blocksight.games.protocol import Coach, Display, Files, Reader, Watcher
from blocksight.model.rules import BoardGame, Json

# Each game's name, title and folder. Photos and files are shown to the folders in this order.
GAMES = {
    "blokus": ("Blokus", "blokus"),
    "duo": ("Blokus Duo", "blokus"),
    "blockness": ("Block Ness", "blockness"),
}
GAME_NAMES = tuple(GAMES)
AUTO = "auto"


def folder_of(name: object) -> str:
    """Raises `unknown-game`."""
    if name not in GAME_NAMES:
        raise BlocksightError("unknown-game", f"The game must be one of: {', '.join(GAME_NAMES)}.")
    return GAMES[str(name)][1]


def game_named(name: object) -> BoardGame:
    """Raises `unknown-game`."""
    rules = _part(folder_of(name), "rules")
    return BoardGame(str(name), GAMES[str(name)][0], rules)


def reader_of(name: str) -> Reader:
    return cast(Reader, _part(folder_of(name), "reader"))


def watcher_of(name: str) -> Watcher[Any]:
    return cast(Watcher[Any], _part(folder_of(name), "watcher"))


def coach_of(name: str) -> Coach[Any]:
    return cast(Coach[Any], _part(folder_of(name), "coach"))


def display_of(name: str) -> Display[Any]:
    return cast(Display[Any], _part(folder_of(name), "display"))


def files_of(name: str) -> Files[Any]:
    return cast(Files[Any], _part(folder_of(name), "files"))


def candidates(choice: str = AUTO) -> list[str]:
    """The game chosen, or for "auto" the first of each folder, which also knows its variants."""
    if choice != AUTO:
        return [game_named(choice).name]
    firsts = {folder_of(name): name for name in reversed(GAME_NAMES)}.values()
    return [name for name in GAME_NAMES if name in firsts]


def game_of(position: Json) -> BoardGame:
    """The game that a JSON position names, or else the one whose keys it has."""
    if name := position.get("game"):
        return game_named(name.strip().lower() if isinstance(name, str) else "")
    if "error" in position:
        raise BlocksightError("bad-json", "This is a saved error, not a position. Read it again.")
    for game in map(game_named, GAME_NAMES):
        if game.rules.recognises(game.name, position):
            return game
    raise BlocksightError(
        "bad-json", 'This is not a position: it names no "game". Save one with `read --json`.'
    )


def titles(choice: str = AUTO) -> str:
    """For a sentence: "Blokus, Blokus Duo or Block Ness"."""
    *others, last = (title for name, (title, _) in GAMES.items() if choice in (AUTO, name))
    return f"{', '.join(others)} or {last}" if others else last


@cache
def _part(folder: str, part: str) -> Any:
    return import_module(f"{__name__}.{folder}.{part}")
