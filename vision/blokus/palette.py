"""A set's own colours, and the recolouring that makes it look like a shop-bought one."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from blocksight.vision.arrays import Bgr, Floats

Rgb = tuple[float, float, float]

# Each as a share of the empty board's red, green and blue.
SHOP_COLOURS: Mapping[str, Rgb] = {
    "blue": (0.13, 0.22, 0.76),
    "yellow": (0.98, 0.82, 0.1),
    "red": (0.85, 0.1, 0.12),
    "green": (0.05, 0.6, 0.45),
    "purple": (0.4, 0.1, 0.55),
    "orange": (1.05, 0.56, 0.12),
}
DUO_SHOP_NAMES = {"blue": "purple", "yellow": "orange"}
# The table runs from black to this much of the brightest colour, to leave room for glare.
HEADROOM = 1.3
TABLE_STEPS = 40
WHITES_TRIED = 100
# A tile is also seen in shade, and thinned by glare.
SHADES, GLARES = (0.6, 0.8, 1.0, 1.15), (0.0, 0.3)


@dataclass(frozen=True)
class Palette:
    """RGB as shares of the empty board's, so that it holds in brighter and dimmer light."""

    colours: Mapping[str, Rgb]
    duo: bool = False

    def white_of(self, cell_colours: Floats) -> Floats:
        """The BGR of an empty cell: the one by which the others come nearest to this set's
        colours. The palest cells will not do, as faded tiles can be paler than a grey board."""
        colours = np.maximum(cell_colours.reshape(-1, 3), 1)
        whites = colours[:: len(colours) // WHITES_TRIED + 1]
        known = np.array([(1, 1, 1), *(rgb[::-1] for rgb in self.colours.values())])
        misfits = np.abs(colours[:, None, None] - whites[:, None] * known).sum(-1)
        best = misfits.min(-1).mean(0).argmin()
        white: Floats = np.median(colours[misfits[:, best].argmin(-1) == 0], axis=0)
        return white

    def to_shop_colours(self, bgr: Bgr, white: Floats) -> Bgr:
        top = white * self._top
        steps = np.minimum(bgr * ((TABLE_STEPS - 1) / top) + 0.5, TABLE_STEPS - 1).astype(np.intp)
        shift = self._shifts[steps[..., 0], steps[..., 1], steps[..., 2]]
        return np.asarray(np.clip(bgr + shift * white, 0, 255), np.uint8)

    @property
    def _top(self) -> float:
        return HEADROOM * max([1, *map(max, self.colours.values())])

    @cached_property
    def _shifts(self) -> Floats:
        """A smooth field over BGR that carries each colour to the shop's and leaves greys be."""
        greys: Floats = np.linspace(0, HEADROOM, 8)[:, None] * np.ones(3)
        seen, wanted = [greys], [greys]
        for name, rgb in self.colours.items():
            seen.append(_appearances(rgb))
            wanted.append(_appearances(SHOP_COLOURS[DUO_SHOP_NAMES[name] if self.duo else name]))
        anchors, shifts = np.vstack(seen), np.vstack(wanted) - np.vstack(seen)
        axis = np.linspace(0, self._top, TABLE_STEPS, dtype=np.float32)
        table = np.stack(np.meshgrid(axis, axis, axis, indexing="ij"), axis=-1).reshape(-1, 3)
        smoothing = 0.02 * np.eye(len(anchors))
        weights = np.linalg.solve(_likeness(anchors, anchors) + smoothing, shifts)
        field: Floats = _likeness(table, anchors) @ weights
        return field.reshape(TABLE_STEPS, TABLE_STEPS, TABLE_STEPS, 3)


def _appearances(rgb: Rgb) -> Floats:
    bgr = np.array(rgb[::-1])
    return np.array([(bgr + (1 - bgr) * glare) * shade for shade in SHADES for glare in GLARES])


def _likeness(colours: Floats, anchors: Floats) -> Floats:
    squared = (colours**2).sum(1)[:, None] - 2 * colours @ anchors.T + (anchors**2).sum(1)
    likeness: Floats = np.exp(-np.sqrt(np.maximum(squared, 0)) / 0.5)
    return likeness
