"""Measuring a set: its lake from a photo of it empty, and its segments from photos of them."""

import numpy as np

from blocksight.calibration.blockness.lake import learn_lake
from blocksight.calibration.blockness.pieces import Measured
from blocksight.engine.errors import BlocksightError
from blocksight.vision.blockness.detect.view import view_lake
from blocksight.vision.blockness.infer.position import Known
from blocksight.vision.blockness.locate import water_colours
from blocksight.vision.blockness.reader import holes_seen, numbered
from blocksight.vision.photo import Photo

SHADES_UNCLEAR = (
    "The three shades of water could not be told apart, so every hole counts as in play. "
    "Try softer light, or mark the zones on the web app's page for your set."
)
HOLES_MISSING = (
    "Some holes could not be seen, so the map has gaps. "
    "Try brighter light, or fill them in on the web app's page for your set."
)


def survey_lake(photo: Photo) -> tuple[tuple[str, ...], list[str]]:
    """The hole map, and any warnings. Raises NoBoardError, or `bad-kit` unless it is empty."""
    lake = numbered([view_lake(photo)], None)
    if lake.infer(Known(is_in_play=False)).position.arches:
        raise BlocksightError("bad-kit", "The lake is not empty. Take every segment out of it.")
    holes = holes_seen(lake.views)
    shades = water_colours(photo.bgr, lake.views[0].camera, holes)
    rows, are_shades_clear = learn_lake(
        {(y, x): bgr for (x, y), bgr in zip(holes.tolist(), shades, strict=True)}
    )
    has_gaps = any(
        "." in line.strip(".") for line in (*rows, *map("".join, zip(*rows, strict=True)))
    )
    return rows, [SHADES_UNCLEAR] * (not are_shades_clear) + [HOLES_MISSING] * has_gaps


def measure_segments(photo: Photo) -> list[Measured]:
    """The segments that stand in the lake. Raises NoBoardError, or `bad-kit` if there are none."""
    inference = numbered([view_lake(photo)], None).infer(Known(is_in_play=False))
    if not inference.scene.colours:
        raise BlocksightError("bad-kit", "No segment was seen. Stand them in the lake's holes.")
    found = []
    for number, colour in sorted(inference.scene.colours.items()):
        blue, green, red = np.rint(255 * inference.paints[colour].clip(0, 1)).astype(int).tolist()
        length = int(np.ptp(inference.candidates.feet[number], axis=0).sum())
        top = round(float(inference.candidates.tops[number]), 3)
        found.append(Measured(inference.names[colour], (red, green, blue), length, top))
    return found
