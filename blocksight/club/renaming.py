"""Renaming a player in every game, which merges two if the new name is in use."""

from dataclasses import dataclass
from typing import Any

from blocksight.club.store import Store
from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field
from blocksight.model.names import MAX_TEXT_LENGTH, name_key, one_line


@dataclass(frozen=True)
class Renaming:
    to: str
    names: dict[str, dict[str, str]]
    """By game and colour, each spelling that it replaces."""
    games: int
    """How many games of the history it changes."""
    into_games: int
    """How many the player of the new name has already."""

    def to_dict(self) -> dict[str, Any]:
        return {"games": self.games, "merges": self.into_games > 0, "into_games": self.into_games}


def rename(store: Store, old: object, new: object, preview: bool = False) -> Renaming:
    """Raises `played-together` for two who were in one game, as they are two people."""
    old, new = _name(old), _name(new)
    old_key, new_key = name_key(old), name_key(new)
    with store.database.writing():
        names, games, into_games = {}, 0, 0
        for game_id, players, is_deleted in store.games.players():
            keys = {colour: name_key(name) for colour, name in players.items()}
            changed = {c: players[c] for c in keys if keys[c] == old_key and players[c] != new}
            is_theirs = new_key != old_key and new_key in keys.values()
            if changed and is_theirs and not is_deleted:
                raise BlocksightError(
                    "played-together",
                    f"{old} and {new} played in the same game, so they cannot be merged. "
                    "If a name in that game is wrong, change it there first.",
                )
            into_games += is_theirs and not is_deleted
            if changed and not is_theirs:
                names[game_id], games = changed, games + (not is_deleted)
                if not preview:
                    store.games.respell(game_id, players | dict.fromkeys(changed, new))
    return Renaming(new, names, games, into_games)


def undo_rename(store: Store, undo: Field) -> int:
    """From a renaming's `to` and `names`. A game whose names have changed since is left alone."""
    new, count = _name(undo["to"].value), 0
    with store.database.writing():
        for game_id, players, is_deleted in store.games.players():
            before = {c: _name(was.value) for c, was in undo["names"][game_id].by_colour().items()}
            others = {name_key(name) for colour, name in players.items() if colour not in before}
            is_as_left = all(players.get(colour) == new for colour in before)
            if before and is_as_left and others.isdisjoint(map(name_key, before.values())):
                store.games.respell(game_id, players | before)
                count += not is_deleted
    return count


def _name(typed: object) -> str:
    if not (name := one_line(typed) if isinstance(typed, str) else ""):
        raise BlocksightError("bad-name", "Type a name.")
    if len(name) > MAX_TEXT_LENGTH:
        raise BlocksightError("bad-name", f"A name has at most {MAX_TEXT_LENGTH} letters.")
    return name
