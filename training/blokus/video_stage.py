"""Any position of one game from one camera, pieced together from a few full renders."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np

from blocksight.engine.blokus import Move, Variant
from blocksight.engine.blokus.bitboard import edge_neighbours
from blocksight.vision.arrays import Bgr, Floats
from training.blokus.camera import Camera
from training.blokus.playout import position_after
from training.blokus.scene import Scene, grid_of

# How far round a piece its shadow is taken along, in cells.
SHADOW_CELLS = 0.25
_UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)


class Stage(Protocol):
    def show(self, pieces: Sequence[Move]) -> Bgr: ...

    def to_pixels(self, points: Floats) -> Floats:
        """From (x, y) in cells, with (0, 0) at the playing area's corner."""


@dataclass(frozen=True)
class _Cutout:
    window: tuple[slice, slice]
    bgr: Bgr
    shadow: Bgr
    body: Bgr
    distance: float


class RenderedStage:
    """`cast` holds every piece that will be shown. They are rendered in layers, none touching."""

    def __init__(
        self, scene: Scene, camera: Camera, variant: Variant, cast: Iterable[Move], light: int = 0
    ) -> None:
        self._camera = camera
        self._cutouts: dict[Move, _Cutout] = {}
        shots = (
            (
                layer,
                scene.photograph(
                    grid_of(position_after(layer, variant).rows()), camera, light=light
                ),
            )
            for layer in [[], *_layers(cast)]
        )
        self._empty = next(shots)[1].bgr
        for layer, shot in shots:
            self._cutouts |= {move: self._cut(move, shot.bgr, shot.tile_height) for move in layer}

    def to_pixels(self, points: Floats) -> Floats:
        return self._camera.to_pixels(points)

    def show(self, pieces: Sequence[Move]) -> Bgr:
        picture = self._empty.copy()
        cutouts = sorted((self._cutouts[piece] for piece in pieces), key=lambda c: -c.distance)
        for cutout in cutouts:
            cv2.copyTo(cutout.bgr, cutout.shadow, picture[cutout.window])
        for cutout in cutouts:
            cv2.copyTo(cutout.bgr, cutout.body, picture[cutout.window])
        return picture

    def _cut(self, move: Move, bgr: Bgr, height: float) -> _Cutout:
        places = np.array(move.cells, float)[:, ::-1]
        shadow, body = np.zeros((2, *bgr.shape[:2]), np.uint8)
        for mask, beyond in ((shadow, SHADOW_CELLS), (body, 0.0)):
            for place in places:
                square = place - beyond + _UNIT_SQUARE * (1 + 2 * beyond)
                corners = np.vstack([self._camera.to_pixels(square, z) for z in (0, height)])
                cv2.fillConvexPoly(mask, cv2.convexHull(corners.round().astype(np.int32)), 1)
        left, top, width, depth = cv2.boundingRect(shadow)
        window = slice(top, top + depth), slice(left, left + width)
        distance = float(np.linalg.norm(places.mean(0) - self._camera.foot))
        return _Cutout(
            window, bgr[window].copy(), shadow[window].copy(), body[window].copy(), distance
        )


def _layers(cast: Iterable[Move]) -> list[list[Move]]:
    layers: list[list[Move]] = []
    for move in dict.fromkeys(cast):
        near = move.mask | edge_neighbours(move.mask)
        layer = next((each for each in layers if not any(near & m.mask for m in each)), None)
        if layer is None:
            layers.append(layer := [])
        layer.append(move)
    return layers
