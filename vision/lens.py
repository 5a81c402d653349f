"""The bend of a wide-angle lens."""

from dataclasses import dataclass

import numpy as np

from blocksight.vision.arrays import Floats


@dataclass(frozen=True)
class Lens:
    """Fitzgibbon's division model about the picture's middle, which inverts in closed form.

    A point seen at radius r belongs at r / (1 - barrel * r^2), where the picture's corner is at
    radius 1. So one lens fits every resolution of a camera.
    """

    barrel: float = 0.0

    def straighten(self, pixels: Floats, size: tuple[int, int]) -> Floats:
        middle, offsets, reach = _from_middle(pixels, size)
        straight: Floats = middle + offsets / np.maximum(1 - self.barrel * reach, 0.05)
        return straight

    def bend(self, pixels: Floats, size: tuple[int, int]) -> Floats:
        middle, offsets, reach = _from_middle(pixels, size)
        bent: Floats = middle + 2 * offsets / (
            1 + np.sqrt(np.maximum(1 + 4 * self.barrel * reach, 0))
        )
        return bent


def _from_middle(pixels: Floats, size: tuple[int, int]) -> tuple[Floats, Floats, Floats]:
    middle = np.array(size) / 2
    offsets = pixels - middle
    return middle, offsets, (offsets**2).sum(-1, keepdims=True) / (middle**2).sum()
