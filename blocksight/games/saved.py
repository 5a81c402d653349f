"""A game of any kind from its JSON."""

from dataclasses import replace

from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field
from blocksight.games import game_named, game_of
from blocksight.model.game import Game
from blocksight.model.rules import Json
from blocksight.model.saved import SCHEMA, framing_from, saved_game, tidy_names, with_options


def game_from_dict(data: Json) -> Game:
    """From its saved form, which is not trusted. Raises BlocksightError if it cannot be judged."""
    return saved_game(game_named(data.get("game")), data)


def game_from_answer(data: Json) -> Game:
    """From an answer, or any position in its keys. An export has its whole game under `saved`."""
    if isinstance(schema := data.get("schema"), int) and schema > SCHEMA:
        raise BlocksightError(
            "newer-format", f"This version reads only schema {SCHEMA}. Update blocksight."
        )
    position = Field(dict(data))
    if isinstance(data.get("saved"), dict):
        game = game_from_dict(data["saved"])
        if game.rules.recognises(game.name, data):  # the answer may have been edited
            game = game.with_record(game.rules.corrected(game.record, position))
        return game
    kind, named = game_of(data), position["record"]["players"]
    game = with_options(Game(kind, kind.record_from(position)), data)
    return replace(game, framing=framing_from(position), players=tidy_names(named))
