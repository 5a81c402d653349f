"""Which square of a lattice is the board. Being off by one row is the classic silent failure."""

from dataclasses import dataclass

import cv2
import numpy as np

from blocksight.engine.blokus import DUO, Variant
from blocksight.vision.arrays import Floats, Mask
from blocksight.vision.blokus.classify import CellMap

SIDES = ("top", "bottom", "left", "right")
# Where the picture ends at an edge, the board may go on, and the window's other end be table.
MIN_ON_BOARD, MIN_ON_CROPPED_BOARD = 0.7, 0.93
RIM_WEIGHT = 2
# How much more like the board each outermost row must look than the row beyond it.
# From low down the rows are hard to count, and half an edge is that of a slanting lattice.
MIN_EDGE_CONTRAST, MIN_LOW_EDGE_CONTRAST = 0.4, 0.65
PLAIN_EDGE = 0.7
# A corner may be out of the picture, and its cells asked about. More than this may not.
MAX_CELLS_OUTSIDE = 6


@dataclass(frozen=True, eq=False)
class Window:
    variant: Variant
    top: int
    left: int
    on_board: float
    contrasts: tuple[float, ...]  # by side
    unseen_sides: tuple[str, ...]  # where the picture ends before the row beyond the board
    is_cut: bool
    cells: CellMap

    @property
    def is_board(self) -> bool:
        least = MIN_LOW_EDGE_CONTRAST if self.cells.is_from_low else MIN_EDGE_CONTRAST
        clear_edges = min(self.contrasts) >= least
        is_filled = self.on_board >= (MIN_ON_CROPPED_BOARD if self.unseen_sides else MIN_ON_BOARD)
        return is_filled and clear_edges and not self.is_cut

    @property
    def missing_nodes(self) -> Floats:
        """Of the board's cells that are outside the picture, if too many are.

        Fourteen rows between a true edge and the picture's are part of a larger board, if the
        cells go on beside them.
        """
        nodes, goes_on = self.cells.nodes, np.less(self.contrasts, MIN_EDGE_CONTRAST)
        if self.is_cut:
            return nodes[~self.cells.in_picture]
        from_sides = nodes, nodes[::-1], nodes.swapaxes(0, 1), nodes.swapaxes(0, 1)[::-1]
        for side, rows in enumerate(from_sides if self.variant is DUO and goes_on.any() else ()):
            if SIDES[side] in self.unseen_sides and self.contrasts[side ^ 1] > PLAIN_EDGE:
                return np.asarray(2 * rows[0] - rows[1])
        return nodes[0, :0]


def best_window(cells: CellMap, variant: Variant) -> Window | None:
    """None if `cells` has no room for this board with a row beyond it on each side."""
    size = variant.size
    if min(cells.in_picture.shape) < size + 2:
        return None
    # What is out of the picture counts neither way, so that a cut-off board is seen as one.
    evidence = np.where(cells.in_picture, cells.on_board - 0.5, 0).astype(np.float32)
    # The rim counts against a window, as a table can look as much like cells as a faint board.
    expected = np.pad(np.ones((size, size), np.float32), 1, constant_values=-RIM_WEIGHT)
    sums = cv2.matchTemplate(evidence, expected, cv2.TM_CCORR)
    top, left = (int(index) + 1 for index in np.unravel_index(sums.argmax(), sums.shape))
    framed = slice(top - 1, top + size + 1), slice(left - 1, left + size + 1)
    on, seen = cells.on_board[framed], cells.in_picture[framed]
    sides = [(on, seen), (on[::-1], seen[::-1]), (on.T, seen.T), (on.T[::-1], seen.T[::-1])]
    is_cut = (~seen[1:-1, 1:-1]).sum() > MAX_CELLS_OUTSIDE
    return Window(
        variant,
        top,
        left,
        on_board=_mean(on[1:-1, 1:-1], seen[1:-1, 1:-1]),
        contrasts=tuple(
            _mean(rows[1, 1:-1], visible[1, 1:-1]) - _mean(rows[0, 1:-1], visible[0, 1:-1])
            for rows, visible in sides
        ),
        unseen_sides=tuple(
            name
            for name, (_, visible) in zip(SIDES, sides, strict=True)
            if visible[0, 1:-1].mean() < 0.3
        ),
        is_cut=bool(is_cut),
        cells=cells.part(top, left, size),
    )


def _mean(values: Floats, visible: Mask) -> float:
    return float(values[visible].mean()) if visible.any() else 0.0
