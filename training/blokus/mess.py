"""What lies on a board and is no tile: paper, spare pieces, hands and other things."""

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Bgr, Floats, Mask
from blocksight.vision.blokus.nets import Lying
from training.blokus import tiles
from training.blokus.layouts import random_shape
from training.blokus.paint import any_colour, clouds, filled, hsv, over, shaded, shifted, soft
from training.blokus.plane import Plane

# Nearer the lattice than both of these, in degrees and in cells, a piece drops into its place.
SEATED_ANGLE, SEATED_SHIFT = 7, 0.25
WALL_LAYERS = 4


def make_a_mess(
    rng: Generator, plane: Plane, canvas: Floats, mould: tiles.Mould
) -> dict[Lying, Floats]:
    """Paint on `canvas`. Returns where each kind of thing shows."""
    shown = {kind: plane.blank() for kind in (Lying.PIECE, Lying.THING, Lying.HAND)}
    counts = rng.choice([0, 4, 8, 11]), rng.choice([0, 0, 2, 4]), rng.choice([0, 1, 1, 2])
    side = 8 * plane.unit
    for kind, count in zip(shown, counts, strict=True):
        for _ in range(count * plane.board_size // 20):
            cell = rng.uniform(0, plane.board_size, 2)
            left, top = (plane.to_canvas(cell) - side / 2).astype(int).clip(0, len(canvas) - side)
            window = slice(top, top + side), slice(left, left + side)
            if kind is Lying.HAND:
                window = slice(None), slice(None)
                painted, alpha = _hand(rng, plane, canvas, cell)
            elif kind is Lying.THING:
                painted, alpha = _thing(rng, plane.unit, canvas[window])
            else:
                lean = (cell - plane.camera.foot) / plane.camera.altitude * plane.unit
                grid_at = -np.array([left, top]) % plane.unit
                painted, alpha = _piece(rng, canvas[window], mould, lean, grid_at)
            canvas[window] = painted
            for each, mask in shown.items():
                mask[window] = mask[window] * (1 - alpha) + alpha * (each is kind)
    return shown


def lay_stand_ins(
    rng: Generator, plane: Plane, canvas: Floats, cells: Mask, mould: tiles.Mould
) -> Floats:
    """Each piece of `cells` in its own paper, which may be as thick as a tile."""
    u, unit = rng.uniform, plane.unit
    count, pieces = cv2.connectedComponents(cells.astype(np.uint8), connectivity=4)
    floor = canvas[plane.board].reshape(-1, 3)[::97]
    colours = np.array([_paper_colour(rng, mould, np.median(floor, 0)) for _ in range(count)])
    nearest = np.where(cells, pieces, cv2.dilate(pieces.astype(np.uint8), None))
    paint = plane.padded(tiles.per_pixel(colours[nearest], unit))
    gain = 1 + (clouds(rng, plane.shape, int(rng.integers(20, 120))) - 0.5) * u(0, 0.55) ** 2
    if rng.random() < 0.25:  # folds, or squares ruled in pen
        ruled = np.arange(len(gain)) % unit == 0
        gain *= 1 - np.float32(u(0, 0.45)) * (ruled[:, None] | ruled)
    mask = plane.blank()
    mask[plane.board] = tiles.per_pixel(cells.astype(int), unit)
    ragged = (clouds(rng, plane.shape, 45) - 0.5) * u(0, 0.6) + u(0.3, 0.75)
    mask = (soft(mask, unit / 9) > ragged.clip(0.1, 0.95)).astype(np.float32)
    mask = shifted(mask, *rng.normal(0, unit / 22, 2))
    height = mould.height * rng.choice([0, 0, u(0, 1)])
    mask, paint = (plane.lifted(each, height) for each in (mask, shaded(paint, gain)))
    return over(_shadowed(rng, canvas, mask, unit / 14), paint, mask)


def _paper_colour(rng: Generator, mould: tiles.Mould, board: Floats) -> Floats:
    u, tile = rng.uniform, mould.palette[rng.integers(1, len(mould.palette))]
    return [
        hsv(u(0, 360), u(0.05, 0.5), u(0.5, 1)),
        hsv(u(20, 50), u(0.1, 0.5), u(0.45, 0.95)),  # cardboard
        (tile + (1 - tile) * u(0.1, 0.7)) * np.float32(u(0.85, 1.3)),  # the nearest in the drawer
        board * np.exp(u(-0.7, 0.2) + rng.normal(0, 0.02, 3)),
        hsv(u(0, 360), u(0.1, 0.9), u(0.25, 1)),
    ][rng.choice(5, p=[0.25, 0.1, 0.25, 0.27, 0.13])]


def _piece(
    rng: Generator, under: Floats, mould: tiles.Mould, lean: Floats, grid_at: Floats
) -> tuple[Floats, Floats]:
    """`lean` is the pixels that a cell of height moves a point; `grid_at` a corner of cells."""
    u, unit, shape = rng.uniform, len(mould.gain), random_shape(rng)
    angle = u(0, 90) if rng.random() < 0.7 else rng.normal(0, 10)
    shift = u(-0.5, 0.5, 2)
    if abs((angle + 45) % 90 - 45) < SEATED_ANGLE:
        shift[rng.integers(2)] = u(SEATED_SHIFT, 1 - SEATED_SHIFT)
    pivot = np.array(shape.shape[::-1]) // 2 * unit
    turn = cv2.getRotationMatrix2D(pivot.tolist(), angle, u(0.94, 1.08))
    turn[:, 2] += grid_at + (3 + shift) * unit - pivot + unit * (grid_at < unit / 2)
    turn[:, 2] += lean * mould.height
    size = under.shape[1::-1]
    alpha = cv2.warpAffine(tiles.per_pixel(shape.astype(int), unit), turn, size)
    grid = np.full((max(shape.shape),) * 2, rng.integers(1, len(mould.palette)))
    body = tiles.body_colours(rng, grid, mould)
    lamps = tiles.random_lamps(rng, 16, 0.6) if rng.random() < 0.4 else []
    tops = tiles.tile_tops(rng, grid, body, mould, lamps) * np.float32(u(0.75, 1.08))
    tops = cv2.warpAffine(tops, turn, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    if rng.random() < 0.5:  # what lies beneath shows through
        tops = tops * (1 - np.float32(u(0, 0.7)) * (1 - soft(under, u(0, 2)).clip(0, 1)))
    painted = _shadowed(rng, under, alpha, unit * 0.1)
    rise, covered = lean * mould.height * rng.choice([0, 1, 1]), alpha
    wall = (body[0, 0] * mould.wall_gain * 0.9).astype(np.float32)
    for layer in range(WALL_LAYERS, 0, -1):
        side = shifted(alpha, *(-rise * layer / WALL_LAYERS))
        painted, covered = over(painted, wall, side), np.maximum(covered, side)
    return over(painted, tops, alpha), covered


def _thing(rng: Generator, unit: int, under: Floats) -> tuple[Floats, Floats]:
    """A coin or a cup, a pencil, or a card or scrap of any outline."""
    u, mask = rng.uniform, np.zeros(under.shape[:2], np.uint8)
    middle, kind = np.full(2, len(under) / 2), rng.integers(4)
    if kind == 0:
        cv2.circle(mask, middle.astype(int).tolist(), int(u(0.6, 2.6) * unit), 255, -1, cv2.LINE_AA)
    else:
        sides = u(5, 7.5) if kind == 1 else u(1, 5), u(0.4, 0.9) if kind == 1 else u(1, 4)
        box = cv2.boxPoints((middle.tolist(), (np.array(sides) * unit).tolist(), u(8, 172)))
        box += rng.normal(0, unit * 0.4 * (kind == 3), box.shape)
        cv2.fillPoly(mask, [box.astype(np.int32)], 255, cv2.LINE_AA)
    alpha = mask.astype(np.float32) / 255
    colour = any_colour(rng) if rng.random() < 0.75 else np.full(3, u(0.7, 1), np.float32)
    gain = 1 + (clouds(rng, alpha.shape, int(rng.integers(2, 30))) - 0.5) * u(0, 0.7) ** 2
    gain *= 1 - np.float32(u(0, 0.8) ** 2) * (1 - soft(alpha, u(0, unit / 4)))
    paint = shaded(filled(alpha.shape, colour), gain)
    return over(_shadowed(rng, under, alpha, unit * 0.15), paint, alpha), alpha


def _hand(rng: Generator, plane: Plane, under: Floats, tip: Floats) -> tuple[Floats, Floats]:
    """Spread or pointing, of a child or an adult, near the board or near the camera."""
    u, unit = rng.uniform, plane.unit
    if rng.random() < 0.25:  # only the fingers are over the board
        tip[rng.integers(2)] = rng.choice([u(0.5, 3), plane.board_size - u(0.5, 3)])
    outward = np.arctan2(*(tip - plane.board_size / 2)[::-1]) + rng.normal(0, 0.5)
    size, width = u(0.55, 1.3), u(1.1, 1.6)
    skin, nails, sleeve, creases = (np.zeros(plane.shape, np.uint8) for _ in range(4))

    def limb(mask: Bgr, start: Floats, angle: float, length: float, across: float) -> Floats:
        end: Floats = start + size * length * np.array([np.cos(angle), np.sin(angle)])
        ends = [plane.to_canvas(point).astype(int).tolist() for point in (start, end)]
        if mask is skin and across < 2:  # the line between two fingers
            cv2.line(creases, *ends, 255, int(size * across * unit) + 2)
            cv2.line(creases, *ends, 0, max(1, int(size * across * unit) - 2))
        cv2.line(mask, *ends, 255, max(1, int(size * across * unit)))
        return end

    knuckle = limb(skin, tip, outward, u(4.5, 6), width)
    sideways = np.array([-np.sin(outward), np.cos(outward)]) * size * (hand := rng.choice([-1, 1]))
    spread, length, tips = u(0, 0.3), rng.choice([u(1, 3), u(4, 6)]), [tip]
    for finger in (1, 2, 3):
        heading = outward + np.pi - hand * spread * finger
        start = knuckle + sideways * finger * width
        tips.append(limb(skin, start, heading, length * u(0.8, 1.1), width * u(0.85, 1)))
    palm = limb(skin, knuckle + sideways * 1.5 * width, outward, 1.8, 2)
    tips.append(limb(skin, palm, outward + np.pi + hand * u(0.6, 1.4), u(4.5, 6.5), width * 1.1))
    wrist = limb(skin, palm, outward, 2, 4.2 * width)
    cuff = limb(skin, wrist, outward + rng.normal(0, 0.2), u(2, 14), 3 * width)
    limb(sleeve, cuff, outward, 40, 3.8 * width * rng.integers(2))
    for each in tips:
        limb(nails, each, outward, 0.4, width * 0.6)
    sleeve, skin = (cv2.medianBlur(mask, 5) for mask in (sleeve, skin))
    alpha = soft(np.maximum(skin, sleeve).astype(np.float32) / 255, unit * u(0, 0.14))
    tone = hsv(u(4, 32), u(0.15, 0.62), u(0.25, 1))
    gain = 1 - np.float32(u(0, 1)) * (1 - soft(alpha, unit * u(0.1, 0.45)))
    gain *= 1 + (clouds(rng, plane.shape, 40) - 0.5) * np.float32(u(0, 0.5) ** 2)
    gain *= 1 + nails * np.float32(u(0, 0.2) / 255) - soft(creases / np.float32(255), 1) * u(0, 0.4)
    paint = filled(plane.shape, tone)
    paint[sleeve > 0] = any_colour(rng)
    return over(_shadowed(rng, under, alpha, unit * u(0.1, 1)), shaded(paint, gain), alpha), alpha


def _shadowed(rng: Generator, under: Floats, alpha: Floats, reach_pixels: float) -> Floats:
    fall = rng.normal(0, reach_pixels, 2)
    shadow = soft(shifted(alpha, *fall), reach_pixels * rng.uniform(0.2, 1.5))
    return shaded(under, 1 - np.float32(rng.uniform(0, 0.5)) * shadow)
