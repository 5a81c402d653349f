"""Positions and photos for the tests of the store and the web app."""

import io
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from PIL import Image

from blocksight.engine.blokus import CLASSIC, playout, position_after
from blocksight.engine.blokus.playout import largest_first

SAMPLES = Path(__file__).resolve().parents[2] / "sample_images"
AWKWARD_NAMES = {"blue": "<b>x</b>", "yellow": "=1+1", "red": "a]b\\", "green": 'Zoë; "李"'}


@dataclass(frozen=True)
class Sample:
    path: Path
    truth: dict

    @property
    def data(self):
        return self.path.read_bytes()


def samples_of(game):
    found = [
        Sample(photo, json.loads(photo.with_suffix(".json").read_text()))
        for photo in sorted(SAMPLES.glob("*.jpg"))
    ]
    matching = [sample for sample in found if sample.truth["game"] == game]
    return sorted(matching, key=lambda sample: sample.truth["legal"] is not True)


def grid(*top_rows, size=20):
    """A board that is empty but for its top left."""
    return [row.ljust(size, ".") for row in (*top_rows, *[""] * (size - len(top_rows)))]


@cache
def finished_moves(seed=1, variant=CLASSIC):
    return tuple(playout(Random(seed), variant, player=largest_first))


def finished_grid(seed=1, variant=CLASSIC):
    return position_after(finished_moves(seed, variant), variant).rows()


def bare_table():
    picture = io.BytesIO()
    Image.new("RGB", (800, 600), (150, 120, 90)).save(picture, "JPEG")
    return picture.getvalue()


def form(data, field="photo", name="photo.jpg", **fields):
    return {field: (io.BytesIO(data), name), **fields}


def new_game(client, rows, game="blokus", **more):
    response = client.post("/api/v1/games", json={"game": game, "position": {"grid": rows}, **more})
    assert response.status_code == 201, response.json
    return response.json


def failure_of(response):
    return response.status_code, response.json["error"]["code"]


# Nothing depends on the single square, so it could have been the last.
ALL_BLUE_PIECES = [
    "..........BB......BB",
    "........BBB........B",
    ".....BBB...B......BB",
    ".....B...BBB..BBBB..",
    ".....B...B..BB..B...",
    "............BB...B..",
    ".........BBB.B...BB.",
    "...BBBB...B.B...B.BB",
    "......B.B.B.B..BBB..",
    "....BB.BBB...B.B....",
    ".....BB.B.....B.....",
    "..BBB..B.B....B.....",
    ".......B.B...BB.....",
    ".......B.B..B.......",
    ".......B.B.BB.......",
    ".......B....B.......",
    "........BB..........",
    "........BB..........",
    "......BB............",
    ".......B............",
]
