"""A board that has been found, with the chances of what lies on each cell."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from blocksight.engine.blokus import DUO, Variant
from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.blokus import nets
from blocksight.vision.blokus.classify import CellMap, View, cell_colours
from blocksight.vision.blokus.clutter import lying_chances, what_lies, with_cells_hidden
from blocksight.vision.blokus.lookalikes import with_lookalikes
from blocksight.vision.blokus.nets import EMPTY, HIDDEN, STAND_IN
from blocksight.vision.blokus.paper import paper_odds, paper_weights
from blocksight.vision.blokus.seams import seamlessness

MIN_TILE_SATURATION = 0.35
WASHED_OUT, WASHED_OUT_OVER_BOARD = 240, 15  # of 255
# From low down the board's ridges are out of sight, so that any empty cell is a little like paper.
LOW_PAPER_DISCOUNT = 50


@dataclass(frozen=True, eq=False)
class Observation:
    """Node (0, 0) of the view is the centre of the board's top left cell."""

    variant: Variant
    view: View
    cells: CellMap

    @cached_property
    def chances(self) -> Floats:
        """(row, column, kind). Hidden is under a hand, or out of the picture."""
        logits = self.cells.output[
            ..., nets.DUO_KINDS if self.variant is DUO else nets.CLASSIC_KINDS
        ]
        odds = np.exp(logits - logits.max(-1, keepdims=True), dtype=np.float64)
        odds[..., STAND_IN] *= paper_weights(logits, self.colours)
        odds[..., STAND_IN] /= LOW_PAPER_DISCOUNT if self.cells.is_from_low else 1
        odds[~self.cells.in_picture, :HIDDEN] = 0
        odds[~self.cells.in_picture, HIDDEN] = 1
        return with_lookalikes(odds / odds.sum(-1, keepdims=True), self.cells)

    @cached_property
    def lying(self) -> Floats:
        """(row, column, `Lying`). It takes another net, so a followed game's frames do without."""
        return lying_chances(self.cells)

    @cached_property
    def clutter(self) -> Ints:
        """The `Lying` that hides each cell, or 0."""
        return what_lies(self.lying, self.chances, self.tilt_degrees) * self.cells.in_picture

    @cached_property
    def chances_with_clutter(self) -> Floats:
        """`chances`, after a closer look for what is no tile."""
        odds, kinds = self.chances.copy(), self.chances[..., :STAND_IN].argmax(-1)
        paper = paper_odds(odds, self.lying, seamlessness(self.cells.flat, kinds, self.colours))
        odds[..., STAND_IN] = paper * odds[..., :STAND_IN].sum(-1)
        return with_cells_hidden(
            odds / odds.sum(-1, keepdims=True), self.clutter > 0, self.cells.flat
        )

    @cached_property
    def colours(self) -> Floats:
        """(row, column, BGR), as shares of the empty board's."""
        return (cell_colours(self.cells.flat) / self.cells.white).astype(np.float32)

    @cached_property
    def hsv(self) -> Floats:
        """`colours` as hue in degrees, saturation and value."""
        hsv: Floats = cv2.cvtColor(self.colours, cv2.COLOR_BGR2HSV)
        return hsv

    @cached_property
    def washed_out(self) -> Mask:
        """Glare that leaves nothing of a cell makes it look empty, whatever lies there."""
        palest = cell_colours(self.cells.flat).min(-1)
        is_empty = self.chances[..., EMPTY] > 0.5
        board = np.median(palest[is_empty]) if is_empty.any() else WASHED_OUT
        washed: Mask = is_empty & (palest >= max(WASHED_OUT, board + WASHED_OUT_OVER_BOARD))
        return washed

    @property
    def tilt_degrees(self) -> float:
        return self.view.tilt_degrees(np.full(2, self.variant.size / 2))

    @property
    def corners(self) -> tuple[tuple[float, float], ...]:
        """The playing area's, in pixels of the full photo, clockwise from the top left."""
        outline = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * self.variant.size - 0.5
        return tuple((float(x), float(y)) for x, y in self.view.to_pixels(outline))

    @property
    def tile_names(self) -> dict[str, str]:
        """What people call Duo's two colours in this edition."""
        tiles = np.isin(self.chances.argmax(-1), (1, 2))
        if self.variant is not DUO or not tiles.any():
            return {}
        if np.median(self.hsv[tiles, 1]) > MIN_TILE_SATURATION:
            return {"blue": "purple", "yellow": "orange"}
        return {"blue": "black", "yellow": "white"}
