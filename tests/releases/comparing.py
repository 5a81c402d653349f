"""Comparing a game with what an earlier release said of it."""

import io

from PIL import Image


def size_of(client, photo):
    return Image.open(io.BytesIO(client.get(f"/api/v1/photos/{photo['id']}.jpg").data)).size


def assert_is_whole(game, was, result=("scoring", "sides", "winners", "finished")):
    for key in ("id", "game", "title", "played_at", "players"):
        assert game[key] == was[key]
    for key in ("grid", "arches", "heads", "tails"):
        assert game["position"].get(key) == was["position"].get(key)
    for key in result:
        assert game["answer"][key] == was["result"][key]
    moves, old_moves = (
        [m["cells"] for m in (each["record"] or {"moves": []})["moves"]] for each in (game, was)
    )
    assert moves == old_moves
