"""Block Ness behind the `PhotoReader` protocol."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from blocksight.calibration.profile import Profile
from blocksight.engine.blockness import Kit
from blocksight.engine.blockness.assumed_kit import lake_around
from blocksight.engine.blockness.formats.records import table_to_dict
from blocksight.engine.blockness.table import Table
from blocksight.engine.errors import NoBoardError
from blocksight.games.blockness_overlay import draw_holes, draw_overlay
from blocksight.games.photo_protocol import Corners, Sighting
from blocksight.vision.arrays import Bgr
from blocksight.vision.blockness.locate import locate_lake
from blocksight.vision.blockness.reader import read_lake
from blocksight.vision.blockness.reading import LakeReading
from blocksight.vision.photo import Photo

# The share of the holes seen that may lie off the kit's map: pebbles of the shore's print.
MAX_STRAY_HOLES = 0.08
OTHER_SET = {
    "code": "other-set",
    "message": "This is not the lake that the profile was calibrated on, so its kit is not used.",
}


def sight(
    photos: Sequence[Photo], game: str, profile: Profile, corners: Corners | None
) -> Sighting:
    """`corners` are not used: a lake is found by its holes."""
    kit, advice = profile.kit, []
    reading = read_lake(photos, kit=kit)
    if kit and not fits_kit(reading, kit):
        kit, advice, reading = None, [OTHER_SET], read_lake(photos)
    return Sighting(
        {**position_of(reading, kit), "advice": advice},
        overlay=partial(draw_overlay, photos[0]),
        steps=partial(search_steps, photos[0], profile),
    )


def search_steps(photo: Photo, profile: Profile) -> dict[str, Bgr]:
    try:
        camera, holes = locate_lake(photo.bgr)
    except NoBoardError:
        return {}
    return {"2-lake-holes": draw_holes(photo, camera, holes)}


def fits_kit(reading: LakeReading, kit: Kit) -> bool:
    return len(reading.holes - kit.holes) <= MAX_STRAY_HOLES * len(reading.holes)


def position_of(reading: LakeReading, kit: Kit | None) -> dict[str, Any]:
    lake = None if kit else lake_around(reading.holes)
    return {
        "game": "blockness",
        **table_to_dict(Table(reading.position, kit, lake, doubts=reading.doubts)),
        "levels": [top for _, top in sorted(reading.level_heights.items())],
        "camera": reading.projection.tolist(),
        "corners": reading.corners,
    }
