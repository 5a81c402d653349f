"""A saved game: versioned JSON that is the same for every kind of game."""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Self

from blocksight.answer import Answer
from blocksight.engine.errors import BlocksightError
from blocksight.games import Json, Options, game_named
from blocksight.games.fields import bad_field
from blocksight.store.stamps import now, timestamp

# A later version must go on reading this one: `from_dict` is the place to convert it.
DOCUMENT_VERSION = 1
MAX_TEXT_LENGTH = 80
MAX_RECORD_DEPTH = 12
_MAX_PLAYERS = 8
_SHARED_POSITION_KEYS = ("corners", "uncertain", "advice", "tile_names")
_RESULT_KEYS = ("scoring", "sides", "winners", "finished", "legal", "provisional")
# Control characters, and halves of a surrogate pair, which UTF-8 cannot hold.
_NOT_TEXT = ("Cc", "Cs")


@dataclass(frozen=True)
class GameDocument:
    """What was seen and agreed. Scores are not part of it: `answer` works them out."""

    game: str
    position: Json
    """In an answer's own keys, such as `grid` and `corners`."""
    options: Options = field(default_factory=Options)
    players: Mapping[str, str] = field(default_factory=dict)
    """The name of each colour's player."""
    title: str = ""
    played_at: str = field(default_factory=now)
    record: Json | None = None
    """How the game went, if known: `moves` as {"colour", "cells"}, from `start` or from nothing."""
    hints: bool = True

    @classmethod
    def of_answer(cls, answer: Answer, options: Options) -> Self:
        return cls(answer.game, position_of(answer), options)

    @classmethod
    def from_dict(cls, data: Json) -> Self:
        """From JSON that is not trusted. Raises BlocksightError for what the game cannot judge."""
        if data.get("version", DOCUMENT_VERSION) != DOCUMENT_VERSION:
            raise BlocksightError(
                "newer-format", "This game was saved by a newer blocksight. Update blocksight."
            )
        document = cls(
            game=game_named(data.get("game", "")).name,
            position=_object(data.get("position"), "position"),
            options=Options.from_dict(_object(data.get("options", {}), "options")),
            players=_players(_object(data.get("players", {}), "players")),
            title=_text(data.get("title", ""), "title"),
            played_at=_time(data.get("played_at") or now()),
            record=_record(data.get("record")),
            hints=_flag(data.get("hints", True), "hints"),
        )
        # Keep only what the game understood, spelt as the game spells it.
        answer = document.answer
        sides = document.options.sides and tuple(tuple(map(str, s.colours)) for s in answer.sides)
        options = replace(document.options, sides=sides, single_last=dict(answer.single_last))
        return replace(document, position=position_of(answer), options=options)

    def to_dict(self) -> dict[str, Any]:
        return {
            "version": DOCUMENT_VERSION,
            "game": self.game,
            "title": self.title,
            "played_at": self.played_at,
            "players": dict(self.players),
            "options": self.options.to_dict(),
            "position": dict(self.position),
            "record": self.record,
            "hints": self.hints,
        }

    @cached_property
    def answer(self) -> Answer:
        return game_named(self.game).judge(self.position, self.options)

    def summary(self) -> dict[str, Any]:
        """Enough to list the game without judging it again."""
        answer = self.answer.to_dict()
        return {
            "game": self.game,
            "title": self.title,
            "played_at": self.played_at,
            "players": dict(self.players),
            "tile_names": answer["tile_names"],
            "result": {key: answer[key] for key in _RESULT_KEYS},
        }


def position_of(answer: Answer) -> dict[str, Any]:
    whole = answer.to_dict()
    return {key: whole[key] for key in (*answer.board, *_SHARED_POSITION_KEYS)}


def one_line(text: str) -> str:
    letters = (" " if unicodedata.category(letter) in _NOT_TEXT else letter for letter in text)
    return unicodedata.normalize("NFC", " ".join("".join(letters).split()))


def _object(value: object, key: str) -> Json:
    if not isinstance(value, dict):
        raise bad_field(key, "an object")
    return value


def _flag(value: object, key: str) -> bool:
    if not isinstance(value, bool):
        raise bad_field(key, "true or false")
    return value


def _text(value: object, key: str) -> str:
    if not isinstance(value, str) or len(value) > MAX_TEXT_LENGTH:
        raise bad_field(key, f"text of at most {MAX_TEXT_LENGTH} characters")
    return one_line(value)


def _players(names: Json) -> dict[str, str]:
    if len(names) > _MAX_PLAYERS or not all(c.isalpha() and _text(c, "players") for c in names):
        raise bad_field("players", 'a name for each colour, like {"blue": "Ann"}')
    return {c.lower(): name for c, typed in names.items() if (name := _text(typed, "players"))}


def _time(value: Any) -> str:
    try:
        return timestamp(datetime.fromisoformat(value))
    except (TypeError, ValueError, OverflowError, OSError):
        raise bad_field("played_at", "a time like 2025-03-01T19:30:00Z") from None


def _record(value: object) -> Json | None:
    if value is None:
        return None
    record = _object(value, "record")
    if not _is_plain(record, MAX_RECORD_DEPTH):
        raise bad_field("record", f"plain JSON, nested at most {MAX_RECORD_DEPTH} deep")
    return record


def _is_plain(value: object, depth_left: int) -> bool:
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return depth_left > 0 and all(_is_plain(part, depth_left - 1) for part in parts)
    return not isinstance(value, float) or math.isfinite(value)
