"""Grids to train on. They ignore the rules, so that a net cannot learn to hide a foul."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Ints, Mask

EDGES = np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], np.uint8)
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


@cache
def _shapes() -> list[Mask]:
    """Polyominoes in all their turns, with about the mix of sizes that a set has."""
    rng, shapes = np.random.default_rng(0), []
    for size in rng.choice([1, 2, 3, 4, 5], 600, p=[0.04, 0.05, 0.1, 0.23, 0.58]):
        cells = [(0, 0)]
        while len(cells) < size:
            row, column = cells[-1 if rng.random() < 0.5 else rng.integers(len(cells))]
            down, right = STEPS[rng.integers(4)]
            if (row + down, column + right) not in cells:
                cells.append((row + down, column + right))
        placed = np.array(cells) - np.min(cells, axis=0)
        shape = np.zeros(placed.max(0) + 1, bool)
        shape[placed[:, 0], placed[:, 1]] = True
        shapes.append(shape)
    return shapes


def random_shape(rng: Generator) -> Mask:
    return _shapes()[rng.integers(len(_shapes()))]


def random_grid(rng: Generator, size: int, colours: int) -> Ints:
    """Values are 0 for empty, then the colours. Fill runs from bare to fuller than any game."""
    grid = np.zeros((size, size), np.int64)
    in_play = rng.permutation(colours)[: colours if rng.random() < 0.85 else 2] + 1
    attempts = rng.choice([0, 12, 40, 120, 600, 2500], p=[0.04, 0.09, 0.14, 0.16, 0.22, 0.35])
    carelessness = rng.choice([0.03, 0.15, 1])
    for attempt, (down, right) in enumerate(rng.random((attempts * size * size // 400, 2))):
        shape = random_shape(rng)
        if attempt < 4:  # games start in the corners
            down, right = 0.999 * round(down), 0.999 * round(right)
        height, width = shape.shape
        row, column = int(down * (size + 1 - height)), int(right * (size + 1 - width))
        window = slice(row, row + height), slice(column, column + width)
        if np.count_nonzero(grid[window][shape]):
            continue
        piece, colour = np.zeros(grid.shape, np.uint8), rng.choice(in_play)
        piece[window] = shape
        if colour not in grid[cv2.dilate(piece, EDGES) > 0] or rng.random() < carelessness:
            grid[piece > 0] = colour
    return grid


def random_stand_ins(rng: Generator, size: int, count: int) -> Mask:
    cells = np.zeros((size, size), bool)
    for _ in range(count):
        shape = random_shape(rng)
        row, column = rng.integers(size + 1 - np.array(shape.shape))
        cells[row : row + shape.shape[0], column : column + shape.shape[1]] |= shape
    return cells
