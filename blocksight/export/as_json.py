"""Games as JSON, in the form that import takes back."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from blocksight.model.game import Game
from blocksight.model.rules import Json
from blocksight.model.saved import SCHEMA, answer_keys, game_to_dict, result_keys


def listed(game: Game, game_id: str) -> dict[str, Any]:
    """One game in the form of `Games.everything`."""
    return {"id": game_id, **game_to_dict(game), "result": result_keys(game)}


def game_as_json(
    game: Game, game_id: str | None, jpegs: Sequence[bytes], source: str | None
) -> str:
    """The game's answer, with the whole game under "saved"."""
    photos = [b64encode(jpeg).decode() for jpeg in jpegs]
    saved = {"id": game_id, **game_to_dict(game), "photos": photos}
    return json.dumps({**answer_keys(game, source), "saved": saved}) + "\n"


def games_as_json(games: Iterable[Json]) -> Iterator[str]:
    """One JSON object, in pieces, with a game on each line."""
    yield f'{{"schema": {SCHEMA}, "games": ['
    for index, game in enumerate(games):
        yield (",\n" if index else "\n") + json.dumps(game)
    yield "\n]}\n"
