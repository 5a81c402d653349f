"""Spare pieces, hands and paper, drawn onto a picture of a board.

It shares no code with the training renderer. A spare piece is made of the picture's own tiles.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.random import Generator

from blocksight.engine.blokus import PIECES
from blocksight.vision.arrays import Bgr, Floats, Mask
from blocksight.vision.blokus.classify import View

Point = tuple[float, float]

# Things are drawn from straight above, on a sheet that reaches past the board.
UNIT, MARGIN_CELLS = 24, 7
SKINS = (189, 208, 241), (140, 165, 222), (105, 145, 198), (66, 96, 141), (44, 60, 92)
# White, manila, grey, pink, yellow, pale blue, pale green and blue, as shares of the board's white.
PAPERS = (
    (1.02, 1.02, 1.02), (0.55, 0.72, 0.85), (0.6, 0.6, 0.6), (0.75, 0.62, 0.98), (0.5, 0.93, 0.97),
    (0.92, 0.78, 0.6), (0.65, 0.88, 0.65), (0.8, 0.55, 0.35),
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Table:
    """A picture of a board, and where its cells are."""

    view: View
    size: int
    white: Floats

    def blank(self) -> Floats:
        return np.zeros(((self.size + 2 * MARGIN_CELLS) * UNIT,) * 2, np.float32)

    def tile(self, row: int, column: int) -> Floats:
        steps = (np.arange(UNIT) + 0.5) / UNIT - 0.5
        at = self.view.to_pixels(np.dstack(np.meshgrid(column + steps, row + steps)))
        tile = cv2.remap(self.view.photo.bgr, at.astype(np.float32), None, cv2.INTER_CUBIC)
        return np.asarray(tile, np.float32)

    def with_thing(self, bgr: Bgr, paint: Floats, mask: Floats, shadow: Floats) -> Bgr:
        touched = cv2.remap(mask + shadow, self._on_sheet, None, cv2.INTER_LINEAR) > 1e-3
        left, top, width, height = cv2.boundingRect(touched.astype(np.uint8))
        window, drawn = np.s_[top : top + height + 1, left : left + width + 1], bgr.copy()
        paint, mask, dark = (
            cv2.remap(layer, self._on_sheet[window], None, cv2.INTER_LINEAR)
            for layer in (paint.astype(np.float32), mask, shadow)
        )
        shaded = bgr[window] * (1 - dark[..., None])
        drawn[window] = cv2.convertScaleAbs(cv2.blendLinear(paint, shaded, mask, 1 - mask))
        return drawn

    @cached_property
    def _on_sheet(self) -> Floats:
        size = self.view.photo.size
        pixels = np.dstack(np.meshgrid(*map(np.arange, size))).astype(float)
        nodes = self.view.lattice.to_nodes(self.view.lens.straighten(pixels, size))
        return np.asarray(_on_sheet(nodes).clip(-9, 3e4), np.float32)


def add_piece(table: Table, bgr: Bgr, tiles: Mask, rng: Generator) -> Bgr:
    """Askew, or square to the lattice and well off it. `tiles` are cells that it may look like."""
    piece = PIECES[rng.integers(len(PIECES))]
    shape = np.zeros((5, 5), np.float32)
    shape[tuple(np.transpose(piece.orientations[rng.integers(len(piece.orientations))]))] = 1
    top = np.tile(table.tile(*rng.choice(np.argwhere(tiles))), (5, 5, 1)) * rng.uniform(0.85, 1.05)
    angle, place = rng.uniform(10, 80), rng.uniform(0.5, table.size - 3.5, 2)
    if rng.random() < 0.15:
        angle, place = rng.normal(0, 3), place.round() + rng.uniform(0.3, 0.7, 2)
    turn = cv2.getRotationMatrix2D((UNIT, UNIT), angle + 90 * rng.integers(4), 1.02)
    turn[:, 2] += _on_sheet(place + 0.5) - UNIT
    sheet = table.blank().shape
    mask = cv2.warpAffine(shape.repeat(UNIT, 0).repeat(UNIT, 1), turn, sheet)
    paint = cv2.warpAffine(top, turn, sheet, borderMode=cv2.BORDER_WRAP)
    return table.with_thing(bgr, paint, mask, _shadow(mask, 0.1, rng))


def add_hand(table: Table, bgr: Bgr, rng: Generator) -> Bgr:
    """From one side, with one finger out or all of them."""
    # Bones from the wrist, in cells: x across the hand and y along it, and their thickness.
    curl = rng.choice([0.3, 0.55, 1])
    bones: list[tuple[Point, Point, float]] = [((0, -30), (0, 0), 3.6)]
    bones += [((-0.6, 1), (-0.9, 3.6), 3.2), ((0.8, 1), (1, 3.3), 3.2)]
    bones.append(((-1.4, 1.2), (-rng.uniform(2.6, 4.8), 4.4), 1.4))
    for across, length in ((-1.8, 4.6), (-0.5, 5 * curl), (0.8, 4.6 * curl), (2, 3.6 * curl)):
        bones.append(((across, 4.4), (across * rng.uniform(1, 1.7), 4.6 + length), 1.15))
    heading = 1j ** rng.integers(4) * np.exp(1j * rng.normal(0, 0.35))
    tip = complex(*rng.uniform(1, table.size - 2, 2))
    side, scale = rng.choice([-1, 1]), rng.uniform(0.6, 1.15)
    drawn = table.blank().astype(np.uint8)
    for *ends, thickness in bones:
        places = [tip + heading * scale * complex(side * (x + 2.4), y - 9) for x, y in ends]
        pixels = _on_sheet(np.array([(each.real, each.imag) for each in places]))
        cv2.line(drawn, *pixels.astype(int).tolist(), 1, int(thickness * scale * UNIT))
    depth = np.minimum(cv2.distanceTransform(drawn, cv2.DIST_L2, 3) / (UNIT * 0.5), 1)
    roundness = 1 - rng.uniform(0.1, 0.5) * (1 - np.sqrt(1 - (1 - depth) ** 2))
    skin = np.array(SKINS[rng.integers(len(SKINS))]) * table.white / rng.uniform(225, 265)
    mask = cv2.GaussianBlur(drawn.astype(np.float32), (0, 0), rng.uniform(0.5, 2))
    return table.with_thing(bgr, roundness[..., None] * skin, mask, _shadow(mask, 0.5, rng))


def add_paper(table: Table, bgr: Bgr, cells: Mask, rng: Generator) -> Bgr:
    """Over the tiles of one piece, with an edge as scissors leave it."""
    mask = np.pad(cells, MARGIN_CELLS).astype(np.float32).repeat(UNIT, 0).repeat(UNIT, 1)
    wobble = cv2.resize(rng.random((50, 50), np.float32), mask.shape)
    mask = np.clip((cv2.GaussianBlur(mask, (0, 0), 2.5) - 0.15 - 0.3 * wobble) * 6, 0, 1)
    colour = np.array(PAPERS[rng.integers(len(PAPERS))]) * table.white * rng.uniform(0.85, 1)
    grain = rng.normal(0, rng.uniform(0.005, 0.03), mask.shape)
    paint = (0.95 + 0.08 * wobble.T + grain)[..., None] * colour
    return table.with_thing(bgr, paint, mask, _shadow(mask, 0.05, rng))


def _shadow(mask: Floats, height_cells: float, rng: Generator) -> Floats:
    fall = rng.normal(0, height_cells * UNIT, 2).round().astype(int)
    spread = cv2.blur(np.roll(mask, fall, (0, 1)), (int(2 * height_cells * UNIT) + 1,) * 2)
    return np.asarray(spread * rng.uniform(0.1, 0.45), np.float32)


def _on_sheet(nodes: Floats) -> Floats:
    return (nodes + MARGIN_CELLS + 0.5) * UNIT - 0.5
