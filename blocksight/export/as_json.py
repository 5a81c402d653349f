"""Games as JSON, in the form that import takes back."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from blocksight.answer import SCHEMA
from blocksight.games import Json
from blocksight.store import Picture, StoredGame


def listed(game: StoredGame) -> dict[str, Any]:
    """One game in the form of `Games.everything`."""
    return {"id": game.id, **game.document.to_dict(), "result": game.document.summary()["result"]}


def game_as_json(game: StoredGame, pictures: Sequence[Picture]) -> str:
    """The game's answer, which `blocksight check` reads, with the rest under "saved"."""
    photos = [b64encode(picture.jpeg).decode() for picture in pictures]
    saved = {"id": game.id, **game.document.to_dict(), "photos": photos}
    return json.dumps({**game.document.answer.to_dict(), "saved": saved}) + "\n"


def games_as_json(games: Iterable[Json]) -> Iterator[str]:
    """One JSON object, in pieces, with a game on each line."""
    yield f'{{"schema": {SCHEMA}, "games": ['
    for index, game in enumerate(games):
        yield (",\n" if index else "\n") + json.dumps(game)
    yield "\n]}\n"
