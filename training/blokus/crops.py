"""From a rendered example to what each net is shown, with the right answers."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Bgr, Floats, Ints
from blocksight.vision.blokus.nets import (
    CELL_PIXELS,
    LOCATOR_STRIDE,
    highlight_of,
    net_input,
    white_of,
)
from training.blokus.dataset import HAND, UNSURE, Example
from training.blokus.mishaps import with_mishaps
from training.blokus.paint import any_colour, log_uniform

LOCATOR_CROP_PIXELS = 112
CLASSIFIER_CROP_CELLS = 10
HEAT_SIGMA_CELLS = 0.2
OFF_BOARD = -2
CLOTH_CHANCE = 0.3


@dataclass(frozen=True, eq=False)
class CellCrop:
    picture: Floats
    labels: Ints
    offsets: Floats
    size: int


def locator_crops(rng: Generator, example: Example, count: int) -> list[tuple[Floats, Floats]]:
    """Pictures and their heat maps. Heat is negative under a hand, where nothing is asked."""
    full = example.bgr()
    cell_pixels = example.camera.cell_pixels(example.size)
    zoom = min(2.0, log_uniform(rng, 7.5, 23) / cell_pixels)
    shrink = cv2.INTER_AREA if zoom < 0.5 else cv2.INTER_LINEAR
    bgr = cv2.resize(full, None, fx=zoom, fy=zoom, interpolation=shrink)
    side, white, crops = LOCATOR_CROP_PIXELS, highlight_of(bgr), []
    for _ in range(count):
        middle = example.camera.to_pixels(rng.uniform(-2, example.size + 2, (1, 2)))[0] * zoom
        corner = (middle - side / 2).round()
        move = np.column_stack([np.eye(2), -corner])
        crop = cv2.warpAffine(bgr, move, (side, side), borderMode=cv2.BORDER_REPLICATE)
        centres = _places(side // LOCATOR_STRIDE) * LOCATOR_STRIDE + corner
        heat = _heat(example, (centres / zoom - 0.5).astype(np.float32))
        if rng.random() < CLOTH_CHANCE:
            crop, heat = _with_cloth(rng, crop, heat)
        crop = with_mishaps(rng, _recoloured(rng, crop), zoom * cell_pixels, white)
        # The locator gets no white balance, as no board has been found to take one from.
        cast = np.exp(np.array([1, 0.1, -0.7]) * rng.normal(0, 0.12))
        picture = net_input(crop, white * _white_error(rng) * cast)
        flipped = rng.random() < 0.5
        crops.append((picture.swapaxes(1, 2), heat.T) if flipped else (picture, heat))
    return crops


def cell_crops(rng: Generator, example: Example, count: int) -> list[CellCrop]:
    bgr = example.bgr()
    return [_cell_crop(rng, example, bgr, CLASSIFIER_CROP_CELLS) for _ in range(count)]


def board_crop(rng: Generator, example: Example) -> CellCrop:
    """The whole board, with one cell of margin."""
    return _cell_crop(rng, example, example.bgr(), example.size + 2)


def _cell_crop(rng: Generator, example: Example, bgr: Bgr, side: int) -> CellCrop:
    # The reader's lattice is never perfect, and hand-placed corners are further out still.
    slip = 0.16 if rng.random() < 0.25 else 0.05
    warp = np.eye(2) + rng.normal(0, slip / (side - 1), (2, 2))
    turn = np.diag(rng.choice([-1, 1], 2))[rng.permutation(2)]
    middle = example.size // 2 if side > example.size else rng.integers(2, example.size - 1, 2)
    around, white = _places(side + 2) - side / 2 - 1, _board_white(example)
    error = (around @ (warp - np.eye(2)) + rng.normal(0, slip, 2)).clip(-0.38, 0.38)
    picture = _recoloured(rng, _rectified(example, bgr, (around + error) @ turn + middle))
    labels = _labels_at(example, around[1:-1, 1:-1] @ turn + middle)
    offsets = -error[1:-1, 1:-1].transpose(2, 0, 1).astype(np.float32)
    seen = net_input(with_mishaps(rng, picture, CELL_PIXELS, white), white * _white_error(rng))
    return CellCrop(seen, labels, offsets, example.size)


def whole_board(example: Example) -> Floats:
    """The classifier's input for the true lattice, with one cell of margin."""
    board = _rectified(example, example.bgr(), _places(example.size + 4) - 2)
    return net_input(board, _board_white(example))


def seen_centres(example: Example) -> Floats:
    return _seen_at(example, _places(example.size))


def _with_cloth(rng: Generator, bgr: Bgr, heat: Floats) -> tuple[Bgr, Floats]:
    """Gingham where the board is not: its checks are the best imitation of cells in most homes."""
    on_board = cv2.dilate((np.abs(heat) > 0.01).astype(np.uint8), np.ones((9, 9), np.uint8))
    if on_board.mean() > 0.8:
        on_board, heat = on_board * 0, heat * 0
    turn, period = rng.uniform(0, np.pi), log_uniform(rng, 6, 50)
    headings = np.array([turn, turn + np.pi / 2 + rng.normal(0, 0.3)])
    steps = np.array([np.cos(headings), np.sin(headings)]) / period / rng.uniform(0.6, 1.4, 2)
    inked = (_places(len(bgr)) @ steps % 1 < rng.choice([0.5, rng.uniform(0.1, 0.6)])).mean(-1)
    ground, ink = np.full(3, rng.uniform(0.4, 1)), any_colour(rng) * rng.uniform(0.5, 1)
    cloth = cv2.GaussianBlur(255 * (ground + (ink - ground) * inked[..., None]), (0, 0), 0.6)
    kept = cv2.resize(on_board, bgr.shape[1::-1])[..., None] > 0
    return np.where(kept, bgr, cloth.astype(np.uint8)), heat


def _places(side: int) -> Floats:
    """The (x, y) middles of a square of unit cells."""
    return np.dstack(np.meshgrid(np.arange(side), np.arange(side))) + 0.5


def _heights(example: Example, cells: Floats) -> Floats:
    """The eye puts the lattice on the floor among empty cells, and on the tops among tiles."""
    if example.labels is None:
        return np.zeros((*cells.shape[:2], 1), np.float32)
    tiled = cv2.blur(np.isin(example.labels, (1, 2, 3, 4)).astype(np.float32), (3, 3))
    at = (cells - 0.5).clip(-1, example.size).astype(np.float32)
    share: Floats = cv2.remap(tiled, at, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return share[..., None] * example.tile_height * 0.85


def _seen_at(example: Example, cells: Floats) -> Floats:
    camera = example.camera
    growth = camera.altitude / (camera.altitude - _heights(example, cells))
    return camera.to_pixels((cells - camera.foot) * growth + camera.foot)


def _rectified(example: Example, bgr: Bgr, centres: Floats) -> Bgr:
    """The cells at `centres`, less the outermost ring, which only steers the interpolation."""
    pixels = _seen_at(example, centres).astype(np.float32)
    inner = slice(CELL_PIXELS, -CELL_PIXELS)
    at = cv2.resize(pixels, None, fx=CELL_PIXELS, fy=CELL_PIXELS)[inner, inner]
    flat: Bgr = cv2.remap(bgr, at, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return flat


@cache
def _board_white(example: Example) -> Floats:
    bgr, at = example.bgr(), seen_centres(example).astype(np.float32)
    reach = max(1, round(example.camera.cell_pixels(example.size) / 2))
    return white_of(cv2.remap(cv2.blur(bgr, (reach, reach)), at, None, cv2.INTER_LINEAR))


def _labels_at(example: Example, cells: Floats) -> Ints:
    if example.labels is None:
        return np.full(cells.shape[:2], OFF_BOARD)
    index = (np.floor(cells) + 1).clip(0, example.size + 1).astype(int)
    labels: Ints = np.pad(example.labels, 1, constant_values=OFF_BOARD)[
        index[..., 1], index[..., 0]
    ]
    return labels


def _heat(example: Example, pixels: Floats) -> Floats:
    camera = example.camera
    floor = camera.to_cells(pixels)
    cells = (floor - camera.foot) * (1 - _heights(example, floor) / camera.altitude) + camera.foot
    heat = np.exp(-((cells % 1 - 0.5) ** 2).sum(-1) / (2 * HEAT_SIGMA_CELLS**2))
    labels = _labels_at(example, cells)
    heat[labels == OFF_BOARD] = 0
    heat[(labels == HAND) | (labels == UNSURE)] = -1
    return np.asarray(heat, np.float32)


def _white_error(rng: Generator) -> Floats:
    return np.exp(rng.normal(0, 0.12) + rng.normal(0, 0.03, 3))


def _recoloured(rng: Generator, bgr: Bgr) -> Bgr:
    """Another camera's idea of the same colours; greys stay grey."""
    mix = rng.normal(0, rng.choice([0.04, 0.09], p=[0.8, 0.2]), (3, 3)) + np.eye(3) * rng.uniform(
        -0.12, 0.3
    )
    recoloured: Bgr = cv2.transform(bgr, np.eye(3) + mix - mix.mean(1, keepdims=True))
    return recoloured
