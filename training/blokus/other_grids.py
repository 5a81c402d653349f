"""Grids that are not Blokus, so that the nets learn to leave them alone."""

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.vision.arrays import Floats, Ints
from training.blokus.boards import lay_slab
from training.blokus.paint import any_colour, filled, hsv, over
from training.blokus.plane import Plane
from training.blokus.tables import wood_colour
from training.blokus.tiles import per_pixel, random_palette

# Cells along a side. Floors and paper go on past any window.
OTHER_GRIDS = {
    "go": (18, 18, 14, 12, 20),
    "chess": (8, 10, 14),
    "scrabble": (15, 15, 14, 21),
    "floor": (14, 20),
    "graph-paper": (14, 20),
    "trigon": (18,),
    "bare": (20,),
}


def draw_other_grid(rng: Generator, plane: Plane, table: Floats, kind: str) -> Floats:
    draw = {
        "go": _go, "chess": _chess, "scrabble": _scrabble, "floor": _floor,
        "graph-paper": _graph_paper, "trigon": _trigon,
    }.get(kind)  # fmt: skip
    return draw(rng, plane, table) if draw else table.copy()


def _pixel(plane: Plane, x: float, y: float) -> tuple[int, int]:
    column, row = plane.to_canvas(np.array([x, y]))
    return round(column), round(row)


def _rule(canvas: Floats, plane: Plane, ink: Floats, width: int, beyond: int = 0) -> None:
    first, last = -beyond, plane.board_size + beyond
    for line in range(first, last + 1):
        cv2.line(canvas, _pixel(plane, line, first), _pixel(plane, line, last), ink.tolist(), width)
        cv2.line(canvas, _pixel(plane, first, line), _pixel(plane, last, line), ink.tolist(), width)


def _stones(rng: Generator, canvas: Floats, plane: Plane, offset: float, count: int) -> None:
    radius = int(plane.unit * rng.uniform(0.32, 0.49))
    for x, y in rng.integers(0, plane.board_size + (offset == 0), (count, 2)) + offset:
        tone = rng.uniform(0.03, 0.15) if rng.random() < 0.5 else rng.uniform(0.85, 1)
        cv2.circle(canvas, _pixel(plane, x + 0.06, y + 0.08), radius, (0.2, 0.22, 0.25), -1)
        cv2.circle(canvas, _pixel(plane, x, y), radius, (tone,) * 3, -1)


def _go(rng: Generator, plane: Plane, table: Floats) -> Floats:
    wood = hsv(rng.uniform(22, 46), rng.uniform(0.3, 0.75), rng.uniform(0.6, 0.97))
    canvas = lay_slab(rng, plane, table, wood, rng.uniform(0.5, 1.4))
    _rule(canvas, plane, wood * np.float32(rng.uniform(0, 0.45)), int(rng.integers(1, 3)))
    _stones(rng, canvas, plane, 0, rng.choice([0, 30, 120, 300]))
    return canvas


def _chess(rng: Generator, plane: Plane, table: Floats) -> Floats:
    canvas = lay_slab(rng, plane, table, wood_colour(rng), rng.uniform(0.2, 1))
    light = hsv(rng.uniform(30, 60), rng.uniform(0, 0.6), rng.uniform(0.7, 1))
    squares = np.indices((plane.board_size,) * 2).sum(0) % 2
    canvas[plane.board] = per_pixel(np.array([light, any_colour(rng) * 0.55])[squares], plane.unit)
    _stones(rng, canvas, plane, 0.5, int(rng.integers(32)))
    return canvas


def _scrabble(rng: Generator, plane: Plane, table: Floats) -> Floats:
    size = plane.board_size
    ground = hsv(
        rng.choice([45, 160]) + rng.normal(0, 8), rng.uniform(0.15, 0.7), rng.uniform(0.5, 0.9)
    )
    premiums = [hsv(hue, rng.uniform(0.3, 0.85), rng.uniform(0.7, 1)) for hue in (0, 345, 200, 215)]
    quarter = rng.integers(1, 5, (size, size)) * (rng.random((size, size)) < 0.28)
    quarter[np.indices((size, size)).sum(0) % 2 == 1] *= rng.random() < 0.3
    fold = np.minimum(np.arange(size), np.arange(size)[::-1])
    squares = quarter[np.maximum.outer(fold, fold), np.minimum.outer(fold, fold)]
    canvas = lay_slab(rng, plane, table, any_colour(rng), rng.uniform(0.3, 1.5))
    canvas[plane.board] = per_pixel(np.array([ground, *premiums])[squares], plane.unit)
    _rule(canvas, plane, np.full(3, rng.choice([0.15, 0.95, 0.95])), 2)
    ivory, ink = hsv(40, rng.uniform(0.08, 0.45), 0.93), np.zeros(plane.shape, np.uint8)
    for _ in range(rng.choice([0, 6, 20])):
        start, step = rng.integers(0, size - 5, 2), np.roll([1, 0], rng.integers(2))
        for x, y in start + step * np.arange(rng.integers(2, 7))[:, None]:
            corners = _pixel(plane, x + 0.06, y + 0.06), _pixel(plane, x + 0.94, y + 0.94)
            cv2.rectangle(canvas, *corners, ivory.tolist(), -1)
            letter = chr(rng.integers(65, 91))
            cv2.putText(ink, letter, _pixel(plane, x + 0.25, y + 0.75), 0, plane.unit / 42, 255, 2)
    return over(canvas, np.zeros(3), ink.astype(np.float32) / 255)


def _floor(rng: Generator, plane: Plane, table: Floats) -> Floats:
    cells = len(table) // plane.unit
    glazes = np.array([any_colour(rng) for _ in range(rng.choice([1, 1, 2, 5]))])
    laid: Ints = rng.integers(len(glazes), size=(cells, cells))
    tiles = glazes[laid] * rng.normal(1, rng.uniform(0.01, 0.1), (cells, cells, 1))
    table[:] = per_pixel(tiles, plane.unit)
    _rule(table, plane, np.full(3, rng.uniform(0.1, 1)), int(rng.integers(1, 4)), beyond=5)
    return table.copy()


def _graph_paper(rng: Generator, plane: Plane, table: Floats) -> Floats:
    beyond = int(rng.integers(1, 6))
    canvas = over(table, filled(plane.shape, np.full(3, 0.93)), plane.square(beyond + rng.random()))
    ink = hsv(rng.choice([210, 200, 140, 20]), rng.uniform(0.15, 0.7), rng.uniform(0.5, 0.85))
    _rule(canvas, plane, ink, 1, beyond)
    for _ in range(rng.choice([0, 5])):
        stroke = np.cumsum(rng.normal(0, plane.unit, (12, 2)), 0) + rng.uniform(0, len(table), 2)
        cv2.polylines(canvas, [stroke.astype(np.int32)], False, (0.4, 0.15, 0.1), 2)
    return canvas


def _trigon(rng: Generator, plane: Plane, table: Floats) -> Floats:
    canvas, middle, radius = table.copy(), plane.board_size / 2, 9
    steps = np.array([[1, 0], [0.5, np.sqrt(0.75)]]) * rng.uniform(1.1, 1.45)
    grey, palette = np.full(3, rng.uniform(0.55, 0.95)), random_palette(rng, duo=False)

    def outline(lattice_points: Ints | Floats) -> Ints:
        return plane.to_canvas(lattice_points @ steps + middle).astype(np.int32)

    hexagon = np.array([[1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1], [1, -1]])
    cv2.fillConvexPoly(canvas, outline(hexagon * (radius + 0.6)), grey.tolist())
    owners = rng.integers(1, 5, (12, 12)) * (rng.random((12, 12)) < rng.uniform(0, 0.8))
    rib = rng.uniform(0.55, 0.9)
    for a, b in np.ndindex(2 * radius, 2 * radius):
        for triangle in ([[0, 0], [1, 0], [0, 1]], [[1, 1], [1, 0], [0, 1]]):
            points = np.array(triangle) + np.array([a, b]) - radius
            if max(np.abs(points).max(), np.abs(points.sum(1)).max()) <= radius:
                owner = owners[(a + rng.integers(2)) // 2, (b + rng.integers(2)) // 2]
                colour = palette[owner] if owner else grey
                cv2.fillConvexPoly(canvas, outline(points), colour.tolist())
                cv2.polylines(canvas, [outline(points)], True, (colour * rib).tolist(), 2)
    return canvas
