"""The monsters' colours, found in each photo: no set's colours are assumed."""

from collections.abc import Collection, Mapping
from itertools import permutations

import cv2
import numpy as np

from blocksight.vision.arrays import Floats, Ints
from blocksight.vision.blockness import plan
from blocksight.vision.blockness.view import LakeView

MAX_COLOURS = 4
MAX_PAINTS = 6  # some are only shade
# How much darker or lighter than its usual self a plastic can look, even to the net.
LIGHTINGS = (0.75, 0.87, 1.0, 1.12)
LIGHTNESS_WEIGHT = 0.7  # some shade is left in the net's paint
SAME_PAINT = 13.0  # Lab distances
OTHER_PAINT = 22.0
MIN_PIXELS = 10  # of centre line; the shortest arch has about 25
MAX_SAMPLES = 700
IN_EVERY_SET, IN_EVERY_SET_BONUS = ("orange", "green"), 8.0
# Typical plastics, as RGB.
NAMES: Mapping[str, tuple[tuple[int, int, int], ...]] = {
    "orange": ((240, 125, 30), (200, 100, 25)),
    "green": ((60, 160, 60), (120, 190, 50), (25, 120, 60), (40, 190, 120)),
    "purple": ((120, 60, 160), (90, 40, 120), (160, 50, 180)),
    "black": ((35, 35, 40), (60, 60, 65)),
    "yellow": ((245, 220, 40), (200, 180, 30)),
    "red": ((200, 30, 30), (155, 25, 30)),
    "pink": ((245, 120, 180), (210, 90, 150), (235, 95, 205), (255, 185, 210)),
    "white": ((235, 232, 225), (185, 185, 185)),
    "blue": ((30, 80, 210), (40, 180, 210)),
    "brown": ((100, 60, 30),),
}


def shades(bgr: Floats) -> Floats:
    """Colours (..., 3) from 0 to 1, in a space where distance tells plastics apart."""
    flat = np.ascontiguousarray(bgr.reshape(-1, 1, 3).clip(0, 1), np.float32)
    lab = cv2.cvtColor(flat, cv2.COLOR_BGR2Lab) if len(flat) else flat
    return np.asarray(lab.reshape(bgr.shape) * np.array([LIGHTNESS_WEIGHT, 1, 1], np.float32))


def shade_gaps(first: Floats, second: Floats) -> Floats:
    """From each of `first` to each of `second`, in the light as it is."""
    return np.asarray(np.linalg.norm(shades(first)[:, None] - shades(second), axis=2))


def distances(bgr: Floats, paints: Floats) -> Floats:
    """From each of `paints`, in the light that suits best, to each colour: (paints, colours)."""
    places = shades(bgr)
    lit = shades(paints[:, None] * np.array(LIGHTINGS)[:, None])
    squared = (lit**2).sum(axis=2, keepdims=True) - 2 * lit @ places.T + (places**2).sum(axis=1)
    return np.asarray(np.sqrt(squared.min(axis=1).clip(0)))


def nearest_paints(bgr: Floats, paints: Floats) -> Ints:
    """For each colour, the number of the paint most like it. Empty if there are no paints."""
    return distances(bgr, paints).argmin(axis=0) if len(paints) else np.zeros(0, int)


def find_paints(view: LakeView) -> Floats:
    """The BGR (k, 3), from 0 to 1, of the plastics in the view: the modes of the net's paint."""
    # Seen end on, a start segment is little more than its head and tail.
    paint = view.maps[plan.PAINT][:, (view.maps[plan.CORE] > 0.45) | view.shows_figure].T
    stride = len(paint) // MAX_SAMPLES + 1
    paint = paint[::stride]
    places = shades(paint)
    apart = np.linalg.norm(places[:, None] - places, axis=2)
    unclaimed = np.ones(len(paint), bool)
    found: list[Floats] = []
    while len(found) < MAX_PAINTS and unclaimed.any():
        crowd = ((apart < SAME_PAINT / 2) & unclaimed).sum(axis=1) * unclaimed
        mode = crowd.argmax()
        if crowd[mode] * stride < MIN_PIXELS:
            break
        found.append(paint[apart[mode] < SAME_PAINT].mean(axis=0))
        unclaimed &= apart[mode] > OTHER_PAINT
    return np.reshape(found, (-1, 3))


def name_paints(
    paints: Floats, known: Mapping[str, tuple[int, int, int]] | None, taken: Collection[str] = ()
) -> list[str]:
    """A different name for each paint: from the `known` RGB if there are enough, else a word."""
    table = {name: (rgb,) for name, rgb in (known or {}).items() if name not in taken}
    words = {name: rgbs for name, rgbs in NAMES.items() if name not in taken}
    is_known = len(table) >= len(paints)
    misfit = {
        name: shade_gaps(paints, np.array(rgbs)[:, ::-1] / 255).min(axis=1)
        - IN_EVERY_SET_BONUS * (name in IN_EVERY_SET and not is_known)
        for name, rgbs in (table if is_known else words).items()
    }
    choices = permutations(misfit, len(paints))
    return list(min(choices, key=lambda names: sum(misfit[n][i] for i, n in enumerate(names))))
