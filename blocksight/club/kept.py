"""A game of a club's history, as the library gives it."""

from dataclasses import dataclass, field
from functools import cached_property

from blocksight.games.saved import game_from_dict
from blocksight.model.rules import Json
from blocksight.reading.answer import Answer


@dataclass(frozen=True)
class KeptGame:
    """As it stood when it was fetched. It is judged only if its `answer` is asked for."""

    id: str
    title: str
    played_at: str
    players: dict[str, str]
    _saved: Json = field(repr=False, compare=False)
    already_here: bool = field(default=False, compare=False)
    """From `Club.add`: the photo had been added before."""

    @classmethod
    def of(cls, saved: Json, already_here: bool = False) -> "KeptGame":
        keys = (saved[key] for key in ("id", "title", "played_at", "players"))
        game_id, title, played_at, players = keys
        return cls(game_id, title, played_at, players, saved, already_here)

    @cached_property
    def answer(self) -> Answer:
        return Answer(game_from_dict(self._saved))
