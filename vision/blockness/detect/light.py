"""The light on a lake, judged from the lake itself, so that the nets see it as in daylight.

A phone's white balance cannot be trusted here: so much blue pulls it towards amber.
"""

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats
from blocksight.vision.blockness.locate import Surface, water_colours, whitest
from blocksight.vision.blockness.locate.camera import transform

# Changes to the logarithms of blue, green and red: a colder lamp, and a greener one.
COLD, GREEN = np.array([0.5, 0, -0.5]), np.array([-1, 2, -1]) / 3
# In daylight: the level of the brightest things on the lake, and the water as a share of that.
USUAL_WHITE, USUAL_WATER = 240, np.array([0.75, 0.63, 0.4])
# How much the water counts beside the white. It is paled first, so that a vivid print is no cast.
WATER_WEIGHT, PALING = 0.45, 0.25
# How far sets differ in each of the two, in the same light. A smaller cast is mostly left alone.
SET_SPREADS = (0.17, 0.2)
WHITE_SHARE = 0.001  # of the lake: glints, ripples, and the brightest plastic in each channel
# Green and black monsters leave a lake with no red, so the table's whites count too. But they may
# be a window, and so only up to this many times the lake's.
MAX_BEYOND = 1.45


def daylight_gains(bgr: Bgr, lake: Surface) -> Floats:
    """What to multiply blue, green and red by."""
    outline = cv2.convexHull(transform(lake.camera.homography, lake.holes).astype(np.int32))
    inside = cv2.fillConvexPoly(np.zeros(bgr.shape[:2], np.uint8), outline, 1)
    pixels = cv2.blur(bgr, (3, 3))[::3, ::3]
    on_lake = whitest(pixels[inside[::3, ::3] > 0], WHITE_SHARE)
    white = whitest(pixels, WHITE_SHARE).clip(on_lake, MAX_BEYOND * on_lake)
    water = np.median(water_colours(bgr, lake.camera, lake.holes), axis=0) / white
    # Two witnesses, since either the print or the plastics may be unusual.
    lamp = np.log(white) + WATER_WEIGHT * np.log((water + PALING) / (USUAL_WATER + PALING))
    gains = np.ones(3)
    for way, spread in zip((COLD, GREEN), SET_SPREADS, strict=True):
        cast = lamp @ way / (way @ way)
        gains /= np.exp(way * cast**3 / (cast**2 + spread**2))
    return np.asarray(gains * USUAL_WHITE / (gains * on_lake).max())
