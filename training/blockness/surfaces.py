"""The flat pictures of a scene: the printed lake, the table, and things that are not lakes."""

import colorsys

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats, Ints

TEXELS_PER_PITCH = 32


def hsv(hue_degrees: float, saturation: float, value: float) -> Floats:
    """BGR from 0 to 255."""
    rgb = colorsys.hsv_to_rgb(hue_degrees / 360 % 1, saturation, value)
    return np.array([255 * channel for channel in reversed(rgb)])


def clouds(rng: np.random.Generator, size: tuple[int, int], cells: int) -> Floats:
    """Smooth noise of about unit spread, `size` (width, height), with `cells` bumps a side."""
    coarse = rng.standard_normal((cells, cells), np.float32)
    smooth: Floats = cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)
    return smooth


def lake_print(zones: Ints, border: int, eye: Floats, rng: np.random.Generator) -> Bgr:
    """The cardboard, with `border` pitches of shore, and its holes as `eye` sees them."""
    padded = np.pad(zones, border)
    size = (padded.shape[1] * TEXELS_PER_PITCH, padded.shape[0] * TEXELS_PER_PITCH)
    picture = _water(padded, size, rng)
    _doodle(picture, rng, int(rng.integers(0, 60)), faint=True)
    land = cv2.resize(cv2.dilate(np.uint8(padded > 0), np.ones((2, 2))), size, interpolation=0) == 0
    if rng.random() < 0.7:
        art = picture.copy()
        _doodle(art, rng, int(rng.integers(10, 120)), faint=False)
        cv2.copyTo(art, land.view(np.uint8), picture)
    if rng.random() < 0.25:
        _doodle(picture, rng, int(rng.integers(2, 10)), faint=False)
    _punch(picture, padded > 0, eye - (zones.shape[1] / 2, zones.shape[0] / 2, 0), rng)
    return picture


def _water(zones: Ints, size: tuple[int, int], rng: np.random.Generator) -> Bgr:
    hue, dark, light = rng.uniform(180, 232), rng.uniform(0.25, 0.65), rng.uniform(0.6, 0.98)
    saturations = np.linspace(rng.uniform(0.55, 1), rng.uniform(0.2, 0.8), 3)
    shades = [
        hsv(hue - rng.uniform(0, 9) * zone, saturations[zone], np.linspace(dark, light, 3)[zone])
        for zone in range(3)
    ]
    shore = hsv(rng.uniform(25, 150), rng.uniform(0.2, 0.8), rng.uniform(0.25, 0.85))
    palette = np.array([shore if rng.random() < 0.8 else shades[2], *shades], np.uint8)
    small = (size[0] // 4, size[1] // 4)
    depth = np.where(zones == 0, 4, zones).astype(np.float32)
    if rng.random() < 0.3:
        depth = cv2.resize(depth, small, interpolation=cv2.INTER_NEAREST_EXACT)
    else:
        depth = cv2.GaussianBlur(cv2.resize(depth, small), (0, 0), 2) - 0.2
        depth += 0.1 * clouds(rng, small, 20)
    water = palette[np.clip(np.rint(depth), 1, 4).astype(int) % 4].astype(np.float32)
    if rng.random() < 0.5:  # grass or shingle
        mottle = np.dstack([clouds(rng, small, int(rng.integers(8, 60))) for _ in range(3)])
        water *= 1 + rng.uniform(0, 0.25) * (mottle + mottle[..., :1]) * (depth > 3.5)[..., None]
    if rng.random() < 0.3:  # a line round each zone
        steps = cv2.morphologyEx(np.rint(depth), cv2.MORPH_GRADIENT, np.ones((2, 2))) > 0
        water[steps] = hsv(hue, rng.uniform(0, 0.4), rng.choice([0.15, 0.8, 0.95]))
    water *= 1 + rng.uniform(0, 0.12) * clouds(rng, small, int(rng.integers(6, 70)))[..., None]
    picture: Bgr = cv2.resize(np.clip(water, 0, 255).astype(np.uint8), size)
    return picture


def _doodle(picture: Bgr, rng: np.random.Generator, count: int, *, faint: bool) -> None:
    """Ripples when faint; else rocks, trees, boats and lettering."""
    height, width = picture.shape[:2]
    lift = rng.uniform(-30, 90)
    for _ in range(count):
        x, y = int(rng.integers(width)), int(rng.integers(height))
        if faint:
            colour = np.clip(picture[y, x] + lift, 0, 255).tolist()
            axes, start = rng.integers(6, 70, 2).tolist(), rng.uniform(0, 360)
            cv2.ellipse(
                picture, (x, y), axes, 0, start, start + 140, colour, int(rng.integers(1, 4))
            )
            continue
        colour = hsv(rng.uniform(0, 200), rng.uniform(0, 0.8), rng.uniform(0.15, 0.95)).tolist()
        kind = rng.random()
        if kind < 0.55:
            axes = rng.integers(3, 26, 2).tolist()
            cv2.ellipse(picture, (x, y), axes, rng.uniform(0, 180), 0, 360, colour, -1)
        elif kind < 0.93:
            cv2.fillPoly(picture, [rng.integers(-28, 28, (4, 2)) + np.array([x, y])], colour)
        else:
            word = "".join(rng.choice(list("BLOCKNES"), 4))
            cv2.putText(picture, word, (x, y), 0, rng.uniform(0.5, 1.3), colour, 2)


def _punch(picture: Bgr, holes: np.ndarray, eye: Floats, rng: np.random.Generator) -> None:
    radius, power = rng.uniform(0.13, 0.39), rng.choice([2, 2, 2, 2, 2, 5])
    offsets = (np.arange(TEXELS_PER_PITCH) + 0.5) / TEXELS_PER_PITCH - 0.5
    x, y = np.meshgrid(offsets, offsets)
    shift = eye[:2] / eye[2] * rng.choice([0, rng.uniform(0.05, 0.25)], p=[0.25, 0.75])
    mouth = (abs(x) ** power + abs(y) ** power) ** (1 / power)
    bottom = (abs(x - shift[0]) ** power + abs(y - shift[1]) ** power) ** (1 / power)
    depths = hsv(rng.uniform(0, 360), rng.uniform(0, 0.6), rng.uniform(0.01, 0.2))
    if rng.random() < 0.4:  # a tray shows through, which may be pale or as blue as the water
        hue = rng.choice([rng.uniform(20, 60), rng.uniform(190, 230), rng.uniform(0, 360)])
        depths = hsv(hue, rng.uniform(0, 0.75) ** 2, rng.uniform(0.25, 0.98))
    wall = hsv(rng.choice([35, 35, 210]), rng.uniform(0, 0.5), rng.uniform(0.15, 0.85))
    cell = np.where((bottom < radius)[..., None], depths, wall).astype(np.uint8)
    if rng.random() < 0.2:  # a printed ring
        cell[mouth > radius] = hsv(200, rng.uniform(0, 0.5), rng.uniform(0.5, 0.95))
        radius += 0.05
    mask = np.kron(holes, mouth < radius).astype(np.uint8)
    cv2.copyTo(np.tile(cell, (*holes.shape, 1)), mask, picture)


def table_top(rng: np.random.Generator, side: int = 384) -> Bgr:
    """Wood, cloth or a plain top, with clutter."""
    hue = rng.uniform(15, 45) if rng.random() < 0.55 else rng.uniform(0, 360)
    colour = hsv(hue, rng.uniform(0, 0.75), rng.uniform(0.12, 0.98)).astype(np.float32)
    grain = rng.standard_normal((int(rng.integers(3, 200)), int(rng.integers(3, 30))), np.float32)
    shade = 1 + rng.uniform(0, 0.16) * cv2.resize(grain, (side, side))
    if rng.random() < 0.2:
        stripes = np.arange(side) // rng.integers(3, 24) % 2
        shade *= 1 - rng.uniform(0.05, 0.3) * np.add.outer(stripes, stripes)
    picture: Bgr = np.clip(shade[..., None] * colour, 0, 255).astype(np.uint8)
    _doodle(picture, rng, int(rng.integers(0, 14)), faint=False)
    return picture


def other_board(shape: tuple[int, int], rng: np.random.Generator) -> Bgr:
    """A grid that is no lake: coloured tiles, stones on lines, or a chequerboard."""
    side = TEXELS_PER_PITCH
    ground = hsv(rng.uniform(20, 50), rng.uniform(0, 0.6), rng.uniform(0.5, 1))
    picture = np.full((shape[0] * side, shape[1] * side, 3), ground, np.uint8)
    kind, filled = rng.random(), rng.uniform(0.1, 0.9)
    line, offset = (ground * rng.uniform(0.1, 0.85)).tolist(), side // 2 * (kind < 0.25)
    for at in range(offset, max(picture.shape), side):
        cv2.line(picture, (at, 0), (at, picture.shape[0]), line, 2)
        cv2.line(picture, (0, at), (picture.shape[1], at), line, 2)
    paints = [hsv(hue, rng.uniform(0.6, 1), rng.uniform(0.4, 1)) for hue in (0, 50, 140, 220)]
    owners = cv2.resize(rng.integers(0, 4, (9, 9), np.uint8), shape[::-1], interpolation=0)
    for row, column in np.ndindex(shape):
        corner = np.array([column, row]) * side
        if 0.25 <= kind < 0.35:
            if (row + column) % 2:
                cv2.rectangle(picture, corner, corner + side, line, -1)
        elif rng.random() > filled:
            continue
        elif kind < 0.25:
            cv2.circle(picture, corner + offset, offset - 1, [int(rng.choice([25, 235]))] * 3, -1)
        else:
            paint = paints[owners[row, column]]
            cv2.rectangle(picture, corner + 1, corner + side - 1, paint.tolist(), -1)
            cv2.rectangle(picture, corner + 7, corner + side - 7, (paint * 0.75).tolist(), 2)
    return picture
