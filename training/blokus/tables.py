"""What the board stands on, and the everyday things round it."""

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Floats
from training.blokus.paint import any_colour, clouds, filled, hsv, log_uniform, over, shaded
from training.blokus.plane import Plane


def draw_table(rng: Generator, plane: Plane, board_colour: Floats) -> Floats:
    kind = rng.choice(
        ["wood", "plain", "like the board", "stripes", "checks", "print", "carpet"],
        p=[0.27, 0.17, 0.12, 0.08, 0.14, 0.12, 0.1],
    )
    shape = plane.shape
    colour = wood_colour(rng) if kind == "wood" else any_colour(rng)
    if kind == "like the board":
        colour = board_colour * np.float32(rng.uniform(0.85, 1.15))
    table = filled(shape, colour)
    if kind == "wood":
        grain = clouds(rng, shape, int(rng.integers(60, 400)), int(rng.integers(3, 20)))
        table = shaded(table, 1 + (grain - 0.5) * rng.uniform(0.05, 0.6))
    elif kind == "carpet":
        table = over(
            table, any_colour(rng), np.clip(clouds(rng, shape, int(rng.integers(30, 400))), 0, 1)
        )
    elif kind in ("stripes", "checks"):
        period, duty = plane.unit * log_uniform(rng, 0.3, 4), rng.uniform(0.05, 0.6)
        band = (np.arange(shape[0]) / period % 1 < duty) * rng.uniform(0.3, 0.9)
        stripes, ink = np.tile(band.astype(np.float32), (shape[0], 1)), any_colour(rng)
        table = over(table, ink, stripes)
        if kind == "checks":
            table = over(table, ink, np.ascontiguousarray(stripes.T))
    if kind != "like the board" and rng.random() < 0.6:
        turn = cv2.getRotationMatrix2D((shape[0] / 2,) * 2, rng.uniform(0, 180), 1)
        table = cv2.warpAffine(table, turn, shape, borderMode=cv2.BORDER_REFLECT)
    if kind == "print":
        inks = [any_colour(rng) for _ in range(3)]
        for _ in range(rng.integers(30, 200)):
            _draw_thing(rng, table, plane.unit * rng.uniform(0.2, 1.3), inks[rng.integers(3)])
    for _ in range(rng.choice([0, 0, 2, 6])):
        _draw_thing(rng, table, plane.unit * rng.uniform(1, 7), any_colour(rng))
    return table


def wood_colour(rng: Generator) -> Floats:
    return hsv(rng.uniform(15, 42), rng.uniform(0.25, 0.75), rng.uniform(0.25, 0.95))


def _draw_thing(rng: Generator, table: Floats, size: float, colour: Floats) -> None:
    """A cup, a phone, a leaf or a line of print."""
    x, y = (int(v) for v in rng.integers(0, len(table), 2))
    box = (x, y), (2 * size, size * rng.uniform(0.3, 2)), rng.uniform(0, 180)
    kind = rng.random()
    if kind < 0.5:
        cv2.ellipse(table, box, colour.tolist(), -1)
    elif kind < 0.85:
        cv2.fillConvexPoly(table, cv2.boxPoints(box).astype(np.int32), colour.tolist())
    else:
        ink = np.zeros(table.shape[:2], np.uint8)
        cv2.putText(ink, str(rng.integers(10**9)), (x, y), 0, min(size / 30, 2), 255, 2)
        table[ink > 127] = colour
