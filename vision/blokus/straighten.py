"""A second lattice for a board whose first has gone astray, as it can in one corner."""

import cv2
import numpy as np

from blocksight.vision.arrays import Floats
from blocksight.vision.blokus import nets
from blocksight.vision.blokus.classify import View
from blocksight.vision.blokus.observation import Observation
from blocksight.vision.lattice import Lattice, project
from blocksight.vision.lens import Lens

BARRELS = np.arange(0, 0.9, 0.04).tolist()
# In cells. A centre further than this from its node belongs to the part that went astray.
ASTRAY = 0.2


def straightened(board: Observation) -> View:
    """The flat lattice and the lens that suit most of the board's cells. Having no other way to
    bend, they carry what the middle shows out to the corners."""
    view, nodes = board.view, board.cells.nodes - board.cells.nodes[0, 0]
    seen = view.to_pixels(nodes + board.cells.output[..., nets.CENTRE_OFFSET]).reshape(-1, 2)
    fits = [
        (*_fit(nodes.reshape(-1, 2), Lens(b).straighten(seen, view.photo.size)), b) for b in BARRELS
    ]
    _, to_nodes, barrel = min(fits, key=lambda fit: fit[0])
    return View(view.photo, Lattice.flat(np.linalg.inv(to_nodes)), Lens(barrel), view.palette)


def _fit(nodes: Floats, pixels: Floats) -> tuple[float, Floats]:
    to_nodes = cv2.findHomography(pixels, nodes, cv2.RANSAC, ASTRAY, maxIters=60)[0]
    if to_nodes is None:
        return np.inf, np.eye(3)
    return float(np.hypot(*(project(to_nodes, pixels) - nodes).T).clip(0, ASTRAY).mean()), to_nodes
