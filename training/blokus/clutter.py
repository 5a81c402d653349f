"""What lies on and round a board besides the game: loose pieces, paper stand-ins and hands."""

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Floats, Mask
from training.blokus.layouts import random_shape
from training.blokus.paint import clouds, filled, hsv, over, shaded, shifted, soft
from training.blokus.plane import Plane
from training.blokus.tiles import Mould, body_colours, per_pixel, tile_tops


def scatter_pieces(rng: Generator, plane: Plane, canvas: Floats, mould: Mould, rim: float) -> None:
    """Unplayed pieces on the table, some pushed square against the rim like a further row."""
    board = plane.square(rim)
    for _ in range(rng.choice([0, 0, 6, 25, 50])):
        cell, angle = rng.uniform(-5, plane.board_size + 5, 2), rng.uniform(0, 90)
        if rng.random() < 0.35:
            cell = np.round(cell) + 0.5
            beside = rim + rng.choice([0.55, 1.05, 1.55])
            cell[rng.integers(2)], angle = rng.choice([-beside, plane.board_size + beside]), 0
        drop_piece(rng, plane, canvas, mould, cell, angle, avoiding=board)


def drop_piece(
    rng: Generator,
    plane: Plane,
    canvas: Floats,
    mould: Mould,
    cell: Floats,
    angle: float,
    avoiding: Floats | None = None,
) -> Floats | None:
    """Paint one piece centred on `cell`. Returns where it lies, unless there was no room."""
    shape, side = random_shape(rng), 6 * plane.unit
    left, top = (plane.to_canvas(cell) - side / 2).astype(int)
    if min(left, top) < 0 or max(left, top) + side > len(canvas):
        return None
    window = slice(top, top + side), slice(left, left + side)
    middle = np.array(shape.shape[::-1]) * plane.unit / 2
    turn = cv2.getRotationMatrix2D(middle.tolist(), angle, 1)
    turn[:, 2] += side / 2 - middle
    alpha = cv2.warpAffine(per_pixel(shape.astype(int), plane.unit), turn, (side, side))
    if avoiding is not None and (alpha * avoiding[window]).any():
        return None
    grid = np.full(shape.shape, rng.integers(1, len(mould.palette)))
    tops = tile_tops(rng, grid, body_colours(rng, grid, mould), mould, [])
    under = shaded(canvas[window], 1 - 0.4 * soft(shifted(alpha, 2, 2), 1))
    turned = cv2.warpAffine(tops, turn, (side, side), borderMode=cv2.BORDER_REPLICATE)
    canvas[window] = over(under, turned * np.float32(rng.uniform(0.7, 1)), alpha)
    covered = plane.blank()
    covered[window] = alpha
    return covered


def lay_paper(rng: Generator, plane: Plane, canvas: Floats, cells: Mask, mould: Mould) -> Floats:
    """Paper cut by hand to stand in for a lost piece."""
    u, unit = rng.uniform, plane.unit
    kind = rng.random()
    if kind < 0.35:
        colour = hsv(u(0, 360), u(0.1, 0.35), u(0.5, 0.85))
    elif kind < 0.8:  # as near the lost piece's colour as the drawer had
        tile = mould.palette[rng.integers(1, len(mould.palette))]
        colour = (tile + (1 - tile) * u(0.25, 0.65)) * np.float32(u(0.95, 1.35))
    else:
        colour = hsv(u(0, 360), u(0.1, 0.9), u(0.3, 1))
    mask = soft(plane.padded(np.pad(per_pixel(cells.astype(int), unit)[1:-1, 1:-1], 1)), unit / 12)
    ragged = (clouds(rng, plane.shape, 45) - 0.5) * u(0, 0.7) + u(0.45, 0.75)
    mask = shifted(
        ((mask > ragged) & (mask > 0.1)).astype(np.float32), *rng.normal(0, unit / 18, 2)
    )
    gain = 1 + (clouds(rng, plane.shape, int(rng.integers(20, 90))) - 0.5) * u(0, 0.3)
    if rng.random() < 0.5:  # folds, or squares ruled in pen
        ruled = np.arange(len(gain)) % unit == 0
        gain *= 1 - np.float32(u(0, 0.45)) * (ruled[:, None] | ruled)
    canvas = shaded(
        canvas, 1 - u(0.05, 0.45) * soft(shifted(mask, *rng.normal(0, unit / 14, 2)), 1)
    )
    return over(canvas, shaded(filled(plane.shape, colour), gain), mask)


def reach_in(
    rng: Generator, plane: Plane, canvas: Floats, fingertip: tuple[float, float]
) -> tuple[Floats, Floats]:
    """An arm from the nearest side, pointing at a cell (x, y): the canvas, and what it covers."""
    u, tip = rng.uniform, np.array(fingertip)
    outward = np.arctan2(*(tip - plane.board_size / 2)[::-1]) + rng.normal(0, 0.4)
    size = u(0.7, 1.3)

    def limb(mask: Floats, start: Floats, angle: float, length: float, width: float) -> Floats:
        end: Floats = start + size * length * np.array([np.cos(angle), np.sin(angle)])
        ends = [plane.to_canvas(point).astype(int).tolist() for point in (start, end)]
        cv2.line(mask, *ends, 1, max(1, int(size * width * plane.unit)))
        return end

    skin, sleeve = plane.blank(), plane.blank()
    palm = limb(skin, tip, outward, 5.5, 1.3)
    for spread in (-0.9, 0.3, 0.6, 0.9):
        limb(skin, palm, outward + np.pi + spread + rng.normal(0, 0.1), u(3, 5.2), 1.25)
    cuff = limb(skin, limb(skin, palm, outward, 2, 5), outward, u(1, 12), 3.8)
    limb(sleeve, cuff, outward, 40, 4.8)
    covered = np.maximum(skin, sleeve)
    shadow = soft(shifted(covered, *rng.normal(0, plane.unit, 2)), plane.unit * u(0.2, 0.8))
    canvas = shaded(canvas, 1 - u(0.1, 0.5) * shadow)
    tones = hsv(u(8, 30), u(0.2, 0.6), u(0.3, 0.97)), hsv(u(0, 360), u(0, 0.9), u(0.08, 0.9))
    for mask, tone in zip((skin, sleeve), tones, strict=True):
        roundness = 0.45 + 0.55 * soft(mask, plane.unit * 0.3)
        creases = 1 + (clouds(rng, plane.shape, 30) - 0.5) * u(0.05, 0.3)
        limb_colour = shaded(filled(plane.shape, tone), roundness * creases)
        canvas = over(canvas, limb_colour, soft(mask, plane.unit * u(0, 0.12)))
    return canvas, covered
