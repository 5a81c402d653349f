"""The pieces of one set: their colours, their moulding, and the glare on them."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Floats, Ints
from training.blokus.paint import clouds, filled, hsv, log_uniform, over, shaded, smoothstep


@dataclass(frozen=True, eq=False)
class Mould:
    """What every tile of a set has in common. The maps cover one cell."""

    palette: Floats  # BGR by grid value; row 0 stands for empty
    height: float  # in cells
    gain: Floats
    paleness: Floats
    slope: Floats  # of the glossy surface, (x, y)
    wall_gain: float
    seam: float  # darkness between two pieces
    unevenness: float  # how far one piece's depth of colour differs from the next


@dataclass(frozen=True)
class Lamp:
    """A light as the tiles mirror it: a box of surface slopes."""

    glint: tuple[float, float]  # the cell where a level surface mirrors its middle
    spread: float  # cells along the board for one unit of slope
    half_size: tuple[float, float]
    angle: float
    strength: float


def random_palette(rng: Generator, duo: bool, purple_share: float = 0.55) -> Floats:
    u = rng.uniform
    faded = rng.random() ** 2

    def vivid(least: float) -> float:
        return float(1 - (1 - least) * (0.7 * faded + 0.3 * rng.random()))

    if not duo:
        colours = [
            hsv(u(205, 243), vivid(0.55), u(0.42, 0.92)),
            hsv(u(40, 58), vivid(0.62), u(0.6, 1)),
            hsv(u(338, 370) if rng.random() < 0.3 else u(352, 365), vivid(0.72), u(0.48, 0.95)),
            hsv(u(118, 176) if rng.random() < 0.5 else u(150, 174), vivid(0.62), u(0.33, 0.78)),
        ]
    elif rng.random() < purple_share:
        colours = [
            hsv(u(258, 300), vivid(0.55), u(0.25, 0.7)),
            hsv(u(16, 38), vivid(0.7), u(0.75, 1)),
        ]
    else:
        colours = [hsv(u(0, 360), u(0, 0.2), u(0.05, 0.24)), hsv(u(30, 60), u(0, 0.07), u(0.92, 1))]
    return np.array([np.ones(3), *colours], np.float32)


def random_mould(rng: Generator, palette: Floats, unit: int) -> Mould:
    u = rng.uniform
    axis = ((np.arange(unit * 3) + 0.5) / (unit * 3) * 2 - 1).astype(np.float32)
    x, y = np.meshgrid(axis, axis)
    roundness = u(6, 24)
    out = (np.abs(x) ** roundness + np.abs(y) ** roundness) ** (1 / roundness)
    bevel = smoothstep(out, u(0.76, 0.92), 1.04)
    light = u(0, 2 * np.pi)
    facing = np.cos(np.arctan2(y, x) - light)
    relief = -u(0.03, 0.12) * bevel + u(-0.03, 0.03) * (x * x + y * y)
    gain = 1 - bevel * (u(0, 0.5) + facing * u(0, 0.35))
    paleness = bevel * np.clip(-facing, 0, 1) * u(0, 0.6) ** 2
    if rng.random() < 0.62:  # embossed: a raised frame round a thin, paler middle
        inner, width = u(0.45, 0.7), u(0.05, 0.13)
        frame = smoothstep(out, inner - width, inner + width)
        ring = 4 * frame * (1 - frame)
        relief += u(0.02, 0.1) * frame + u(0, 0.025) * np.exp(-(((out - inner - 0.18) / 0.13) ** 2))
        gain *= (1 + ring * (u(-0.38, 0.08) + facing * u(0, 0.3))) * (
            1 + (1 - frame) * u(-0.08, 0.2)
        )
        paleness += (1 - frame) * u(0, 0.5) ** 2 + ring * np.clip(-facing, 0, 1) * u(0, 0.55) ** 2
    slope = np.dstack(np.gradient(relief, axis, axis)[::-1])
    gain, paleness, slope = (
        cv2.resize(layer.astype(np.float32), (unit, unit), interpolation=cv2.INTER_AREA)
        for layer in (gain, paleness, slope)
    )
    height = u(0.1, 0.28) if rng.random() < 0.8 else u(0.28, 0.42)
    return Mould(palette, height, gain, paleness, slope, u(0.5, 1.05), u(0, 0.5), u(0, 0.5) ** 2)


def random_lamps(rng: Generator, board_size: int, harshness: float) -> list[Lamp]:
    def lamp(beyond: float) -> Lamp:
        x, y = rng.uniform(-beyond, board_size + beyond, 2)
        half_size = (
            log_uniform(rng, 0.012, 0.08 * harshness),
            log_uniform(rng, 0.03, 0.3 * harshness),
        )
        return Lamp(
            (x, y), rng.uniform(35, 80), half_size, rng.uniform(0, 3.2), rng.uniform(0.5, 1.6)
        )

    overhead = [lamp(2) for _ in range(rng.choice([0, 1, 2], p=[0.3, 0.45, 0.25]))]
    return overhead + [lamp(30) for _ in range(rng.integers(2))]


def broad_lamp(rng: Generator, board_size: int) -> Lamp:
    """A window or a ceiling panel: faint enough to turn a black tile just the board's grey."""
    x, y = rng.uniform(0, board_size, 2)
    half_size = log_uniform(rng, 0.02, 0.2), log_uniform(rng, 0.08, 0.5)
    return Lamp((x, y), rng.uniform(25, 70), half_size, rng.uniform(0, 3.2), rng.uniform(0.25, 0.9))


def per_pixel(cells: Floats | Ints, unit: int) -> Floats:
    """A value for each cell, spread over the cell's pixels."""
    spread: Floats = cv2.resize(
        cells.astype(np.float32), None, fx=unit, fy=unit, interpolation=cv2.INTER_NEAREST_EXACT
    )
    return spread


def body_colours(rng: Generator, grid: Ints, mould: Mould) -> Floats:
    """Each cell's BGR. Sets are mended from other sets, so whole pieces differ in depth."""
    depth = np.exp(rng.normal(0, mould.unevenness + 0.01, grid.shape)).clip(0.85, 2)
    piece_depth = depth.copy()
    for value in range(1, len(mould.palette)):
        _, pieces = cv2.connectedComponents((grid == value).astype(np.uint8), connectivity=4)
        labels, first = np.unique(pieces, return_index=True)
        by_label = np.ones(labels.max() + 1)
        by_label[labels] = depth.ravel()[first]
        piece_depth = np.where(grid == value, by_label[pieces], piece_depth)
    colours: Floats = mould.palette[grid] ** piece_depth[..., None]
    return colours * rng.normal(1, 0.015, (*grid.shape, 1))


def tile_tops(rng: Generator, grid: Ints, body: Floats, mould: Mould, lamps: list[Lamp]) -> Floats:
    """The top faces, for every cell of `grid`; the caller masks the empty ones out."""
    unit = len(mould.gain)
    values = per_pixel(grid, unit)
    between = cv2.morphologyEx(values, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > 0
    gain = np.tile(mould.gain, grid.shape) * (1 - np.float32(mould.seam * 0.6) * between)
    tops = shaded(per_pixel(body, unit), gain)
    veil = smoothstep(clouds(rng, values.shape, 3), 0.3, 1) * np.float32(rng.random() ** 3 * 0.4)
    white = np.tile(mould.paleness, grid.shape) + veil + _glare(rng, grid, mould, lamps)
    light = (1.04 + rng.normal(0, 0.03, 3)).astype(np.float32)
    if rng.random() < 0.4:  # a mirrored lamp adds to the tile's light, and can outshine the board
        added = shaded(filled(tops.shape, light), white**2 * np.float32(rng.uniform(1, 3)))
        return np.sqrt(tops**2 + added)
    return over(tops, light, np.clip(white, 0, 0.97))


def _glare(rng: Generator, grid: Ints, mould: Mould, lamps: list[Lamp]) -> Floats:
    unit = len(mould.gain)
    shape = grid.shape[0] * unit, grid.shape[1] * unit
    glare = np.zeros(shape, np.float32)
    if not lamps:
        return glare
    # No tile lies quite level, and no mould is quite smooth.
    lean, ripple = rng.uniform(0.005, 0.035), rng.uniform(0.01, 0.09)
    slope_x, slope_y = (
        np.tile(mould.slope[..., axis], grid.shape)
        + per_pixel(rng.normal(0, lean, grid.shape), unit)
        + (clouds(rng, shape, len(grid) * 3) - 0.5) * np.float32(ripple)
        for axis in (0, 1)
    )
    cells = np.arange(shape[0], dtype=np.float32) / unit
    for lamp in lamps:
        off_x = slope_x + (cells - np.float32(lamp.glint[0]))[None] / np.float32(lamp.spread)
        off_y = slope_y + (cells - np.float32(lamp.glint[1]))[:, None] / np.float32(lamp.spread)
        cos, sin = float(np.cos(lamp.angle)), float(np.sin(lamp.angle))
        along = np.abs(off_x * cos + off_y * sin) / lamp.half_size[0]
        across = np.abs(off_y * cos - off_x * sin) / lamp.half_size[1]
        reach = np.maximum(along, across)
        halo = np.float32(rng.uniform(0, 0.55) ** 2) / (1 + reach * reach / 4)
        glare += smoothstep(reach, 1.3, 0.6) * min(lamp.strength, 0.95) * 0.8 + halo * lamp.strength
    return glare
