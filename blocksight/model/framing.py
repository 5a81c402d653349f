"""Where a board lies in a photo."""

from __future__ import annotations

from dataclasses import dataclass

from blocksight.engine.verdict import Advice

Point = tuple[float, float]
"""x and y in pixels of the upright photo."""


@dataclass(frozen=True)
class Framing:
    """Where the board lies in a game's first photo, and what was poor about the photos."""

    corners: tuple[Point, ...] | None = None
    camera: tuple[tuple[float, ...], ...] | None = None
    """For a board with height: the 3x4 matrix from (column, row, height, 1) to pixels."""
    advice: tuple[Advice, ...] = ()

    def zoomed(self, zoom: float) -> Framing:
        """For the same photo at another size."""
        corners = self.corners and tuple((x * zoom, y * zoom) for x, y in self.corners)
        camera = self.camera and (
            *(tuple(entry * zoom for entry in row) for row in self.camera[:2]),
            self.camera[2],
        )
        return Framing(corners, camera, self.advice)
