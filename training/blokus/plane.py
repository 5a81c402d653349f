"""The canvas that a scene is painted on: the board's plane, seen from straight above.

Anything raised is painted where it hides the plane from the camera, so that one warp of the
finished canvas gives true parallax.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from blocksight.vision.arrays import Floats
from training.blokus.camera import Camera

TABLE_MARGIN_CELLS = 5


@dataclass(frozen=True)
class Plane:
    board_size: int
    unit: int  # canvas pixels to a cell
    camera: Camera

    @property
    def shape(self) -> tuple[int, int]:
        side = (self.board_size + 2 * TABLE_MARGIN_CELLS) * self.unit
        return side, side

    @property
    def board(self) -> tuple[slice, slice]:
        span = slice(TABLE_MARGIN_CELLS * self.unit, -TABLE_MARGIN_CELLS * self.unit)
        return span, span

    def to_canvas(self, cells: Floats) -> Floats:
        return (cells + TABLE_MARGIN_CELLS) * self.unit - 0.5

    def blank(self) -> Floats:
        return np.zeros(self.shape, np.float32)

    def square(self, beyond: float, corner_radius: float = 0) -> Floats:
        """A mask of the playing area, grown by `beyond` cells."""
        radius = int(corner_radius * self.unit)
        near = max(0, round((TABLE_MARGIN_CELLS - beyond) * self.unit)) + radius
        far = self.shape[0] - 1 - near
        mask = self.blank()
        cv2.rectangle(mask, (near, near), (far, far), 1, -1)
        if radius:
            cv2.rectangle(mask, (near, near), (far, far), 1, 2 * radius)
        return mask

    def padded(self, board_layer: Floats) -> Floats:
        pad = TABLE_MARGIN_CELLS * self.unit
        layer: Floats = cv2.copyMakeBorder(board_layer, pad, pad, pad, pad, cv2.BORDER_REPLICATE)
        return layer

    def lifted(self, layer: Floats, height: float) -> Floats:
        """`layer` as the camera sees it when it is `height` cells above the plane."""
        growth = self.camera.lift(height)[0, 0]
        shift = self.to_canvas(np.array(self.camera.foot)) * (1 - growth)
        matrix = np.array([[growth, 0, shift[0]], [0, growth, shift[1]]])
        moved: Floats = cv2.warpAffine(layer, matrix, self.shape)
        return moved

    def photograph(self, canvas: Floats, table: Floats) -> Floats:
        """The camera's view. Past the canvas, the table goes on in mirror images."""
        width, height = self.camera.size
        pixels = np.dstack(
            np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
        )
        at = np.clip(self.to_canvas(self.camera.to_cells(pixels)), -3e4, 3e4).astype(np.float32)
        shrink = self.unit / self.camera.cell_pixels(self.board_size)
        if shrink > 1.15:  # or thin ribs would alias
            canvas, table = (cv2.GaussianBlur(c, (0, 0), 0.36 * shrink) for c in (canvas, table))
        view: Floats = cv2.remap(table, at, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        on_canvas = cv2.inRange(at, (0, 0), (self.shape[0] - 1,) * 2)
        cv2.copyTo(cv2.remap(canvas, at, None, cv2.INTER_LINEAR), on_canvas, view)
        return view
