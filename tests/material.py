"""Positions and photos for tests."""

import io
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import cv2
from PIL import ExifTags, Image

from blocksight.engine.blokus import CLASSIC
from blocksight.games.saved import game_from_dict
from training.blokus.playout import largest_first, playout, position_after

SAMPLES = Path(__file__).resolve().parents[1] / "sample_images"
RELEASES = Path(__file__).with_name("releases")
"""Files that each release wrote."""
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


def game_of(rows, **more):
    return game_from_dict({"game": "blokus", "position": {"grid": rows}, **more})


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


def write_film(file, frames, rate=10):
    """In Motion JPEG, which every build of OpenCV writes."""
    film = cv2.VideoWriter(str(file), cv2.VideoWriter.fourcc(*"MJPG"), rate, frames[0].shape[1::-1])
    for frame in frames:
        film.write(frame)
    film.release()
    return file


def taken_on(jpeg, when):
    """The photo with the time tag that a camera writes, as 2022:10:19 12:00:00."""
    tags, file = Image.Exif(), io.BytesIO()
    tags.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = when
    Image.open(io.BytesIO(jpeg)).save(file, "JPEG", quality=92, exif=tags)
    return file.getvalue()


def arch(colour, first, second, height):
    return {"colour": colour, "holes": [first, second], "height": height}


# Two segments each; orange's head is on level 2 and green's on level 3.
TIE = {
    "arches": [
        arch("orange", [5, 4], [5, 6], 1),
        arch("orange", [4, 6], [4, 9], 2),
        arch("green", [5, 8], [7, 8], 1),
        arch("green", [8, 8], [8, 5], 3),
    ],
    "heads": {"orange": [4, 9], "green": [8, 5]},
    "tails": {"orange": [5, 4], "green": [5, 8]},
}
