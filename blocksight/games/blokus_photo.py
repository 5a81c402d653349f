"""Blokus and Duo behind the `PhotoReader` protocol."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from blocksight.calibration.profile import Profile
from blocksight.engine.blokus import VARIANTS
from blocksight.engine.blokus.judge import Table
from blocksight.games.blokus_json import table_to_dict
from blocksight.games.blokus_overlay import draw_overlay
from blocksight.games.photo_protocol import AUTO, Corners, Sighting
from blocksight.vision.arrays import Bgr
from blocksight.vision.blockness.locate import is_plainly_a_lake
from blocksight.vision.blokus.find import Setup
from blocksight.vision.blokus.pictures import reading_steps, search_picture
from blocksight.vision.blokus.reader import Reading, read_board
from blocksight.vision.photo import Photo


def sight(
    photos: Sequence[Photo], game: str, profile: Profile, corners: Corners | None
) -> Sighting:
    setup = Setup(VARIANTS.get(game), profile.lens, profile.palettes)
    if game == AUTO:
        setup = replace(setup, shows_another_game=is_plainly_a_lake)
    reading = read_board(photos, setup, corners)
    return Sighting(
        position_of(reading),
        overlay=partial(draw_overlay, reading.observation.view),
        steps=partial(reading_steps, reading),
    )


def search_steps(photo: Photo, profile: Profile) -> dict[str, Bgr]:
    return {"2-cell-centres": search_picture(photo)}


def position_of(reading: Reading) -> dict[str, Any]:
    board = reading.observation
    table = Table(reading.position, reading.doubtful, reading.stand_ins, board.tile_names)
    advice = [asdict(tip) for tip in reading.advice]
    return {**table_to_dict(table), "corners": board.corners, "advice": advice}
