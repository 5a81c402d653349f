"""The empty board: floor, ribs and rim."""

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Floats
from training.blokus.paint import clouds, filled, hsv, log_uniform, over, shaded, shifted, soft
from training.blokus.plane import Plane

DUO_STARTS = (((4, 4), (9, 9)), ((4, 9), (9, 4)))


def random_rim(rng: Generator) -> float:
    """In cells. A wide rim looks like one more row, which is what puts readers off by one."""
    return float(rng.uniform(0.12, 0.4) if rng.random() < 0.5 else rng.uniform(0.5, 1.3))


def board_colour(rng: Generator, has_white_tiles: bool) -> Floats:
    if has_white_tiles:
        tone = rng.uniform(0.42, 0.72)
    else:
        tone = rng.uniform(0.8, 1) if rng.random() < 0.5 else rng.uniform(0.5, 0.85)
    return hsv(rng.uniform(0, 360), rng.uniform(0, 0.05), tone)


def lay_slab(rng: Generator, plane: Plane, table: Floats, colour: Floats, rim: float) -> Floats:
    """The board's body on the table, with its shadow and its visible sides."""
    slab = plane.square(rim, corner_radius=rng.uniform(0, min(rim, 0.5)))
    thickness = rng.uniform(0.15, 1.5)
    shadow = shifted(plane.lifted(slab, -thickness), *rng.normal(0, 0.3 * plane.unit, 2))
    canvas = shaded(
        table, 1 - rng.uniform(0, 0.6) * soft(shadow, plane.unit * rng.uniform(0.05, 0.4))
    )
    sides = np.maximum.reduce([plane.lifted(slab, -thickness * k) for k in (0.33, 0.66, 1)])
    canvas = over(canvas, colour * np.float32(rng.uniform(0.45, 1)), sides)
    return over(canvas, colour * np.float32(rng.uniform(0.85, 1.12)), slab)


def draw_board(rng: Generator, plane: Plane, table: Floats, colour: Floats, rim: float) -> Floats:
    canvas = lay_slab(rng, plane, table, colour, rim)
    floor = _floor_gain(rng, plane)
    canvas[plane.board] = shaded(filled(floor.shape, colour), floor)
    area = plane.square(0)
    lip = shifted(area, *rng.normal(0, 0.1 * plane.unit, 2)) - area
    gain = 1 + soft(
        lip * rng.uniform(-0.2, 0.2) - np.abs(lip) * rng.uniform(0, 0.3), plane.unit / 24
    )
    if rim > 0.5:
        gain *= _rim_marks(rng, plane, rim)
    sheen = 1 + (clouds(rng, area.shape, 4) - 0.5) * rng.uniform(0, 0.3) * plane.square(rim)
    return shaded(canvas, gain * sheen)


def with_sheen(rng: Generator, plane: Plane, canvas: Floats, glint: tuple[float, float]) -> Floats:
    """A matt board spreads a lamp's reflection widely round the cell `glint`."""
    x, y = plane.to_canvas(np.array(glint))
    rows, columns = np.ogrid[: canvas.shape[0], : canvas.shape[1]]
    apart = np.hypot(columns - x, rows - y) / plane.unit / rng.uniform(4, 14)
    gain = 1 + rng.uniform(0, 0.4) * np.exp(-(apart**2)) * plane.square(0.3)
    return shaded(canvas, (gain * rng.uniform(0.8, 1)).astype(np.float32))


def _floor_gain(rng: Generator, plane: Plane) -> Floats:
    unit, size = plane.unit, plane.board_size
    strength, width = log_uniform(rng, 0.035, 0.75), rng.uniform(0.025, 0.085)
    from_line = ((np.arange(unit) + 0.5) / unit + 0.5) % 1 - 0.5
    shape = size * unit, size * unit
    gain = np.ones(shape, np.float32)
    for axis in (0, 1):
        # A rib has a lit flank and a shaded one, and which shows depends on the light.
        side = rng.choice([-1, 1]) * rng.uniform(0.4, 1.1) * width
        dark, lit = rng.uniform(0.25, 1), rng.uniform(0, 0.7)
        if rng.random() < 0.15:
            dark, lit = lit * 0.4, dark
        profile = lit * np.exp(-(((from_line + side) / width) ** 2))
        profile -= dark * np.exp(-(((from_line - side) / width) ** 2))
        lines = np.expand_dims(np.tile(profile * strength, size).astype(np.float32), axis)
        gain += lines * np.clip(1 + (clouds(rng, shape, 3) - 0.5) * rng.uniform(0, 1.8), 0.1, 2)
    if size == 14 and rng.random() < 0.8:
        ink, fill = rng.uniform(0.3, 0.95), rng.choice([-1, 1, 2])
        for x, y in DUO_STARTS[rng.integers(2)]:
            centre = int((x + 0.5) * unit), int((y + 0.5) * unit)
            cv2.circle(gain, centre, int(unit * 0.27), ink, int(fill))
    for _ in range(rng.choice([0, 0, 3, 12])):  # crumbs and scuffs
        spot = [int(v) for v in rng.integers(0, size * unit, 2)]
        cv2.circle(gain, spot, int(unit * rng.uniform(0, 0.1)), rng.uniform(0.4, 1.1), -1)
    return gain


def _rim_marks(rng: Generator, plane: Plane, rim: float) -> Floats:
    """A moulded step, and lettering in the middle of each side."""
    step = rng.uniform(0.15, rim)
    marks = (plane.square(step + 0.06) - plane.square(step)) * rng.uniform(-0.2, 0.15)
    letters = np.zeros(marks.shape, np.uint8)
    word = "".join(rng.choice(list("abcdeghkmnorsuBDKS"), 6))
    x, y = plane.to_canvas(np.array([plane.board_size / 2 - 1, -rim * 0.25]))
    cv2.putText(letters, word, (int(x), int(y)), 0, plane.unit * rim / 42, 255, 1)
    around = np.maximum.reduce([np.rot90(letters, k) for k in range(4)]).astype(np.float32)
    return np.asarray(1 + marks + around * np.float32(rng.uniform(-0.35, 0.2) / 255))
