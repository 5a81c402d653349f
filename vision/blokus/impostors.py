"""Lattices of the right size that are not the game they seem to be."""

import cv2
import numpy as np

from blocksight.engine.blokus import DUO
from blocksight.vision.blokus.nets import EMPTY, TILES
from blocksight.vision.blokus.observation import MIN_TILE_SATURATION, Observation
from blocksight.vision.blokus.window import Window

DUO_HUES = (5, 48), (250, 325)
MAX_ODD_DUO_CELLS = 20  # a hand, or a few stand-ins
# A set has 89, and a box may hold strays from another.
MAX_TILES_OF_A_COLOUR = 130
# Wood has at most this much blue to its red. Inked lines are at most this bright beside it.
WOOD_BLUE, INK = 0.8, 0.85
# Stones can pass for a few tiles.
MAX_STONES = 0.1


def is_other_game(observation: Observation) -> bool:
    """Gomoku is played on 14 by 14 wooden cells, and draughts can pass for 20 by 20."""
    kinds = observation.chances.argmax(-1).ravel()
    tiles = np.bincount(kinds, minlength=observation.chances.shape[-1])[TILES]
    if tiles.max() > MAX_TILES_OF_A_COLOUR:
        return True
    blue, _, red = observation.cells.white
    has_colour = (observation.hsv[..., 1].ravel()[kinds != EMPTY] > 0.6).any()
    if blue > WOOD_BLUE * red or has_colour or tiles.sum() > MAX_STONES * len(kinds):
        return False
    grey = cv2.cvtColor(observation.cells.flat, cv2.COLOR_BGR2GRAY)
    return bool(np.quantile((grey + 1.0) / (cv2.medianBlur(grey, 9) + 1.0), 0.05) < INK)


def is_part_of_classic(observation: Observation, window: Window) -> bool:
    """A picture may show just 14 rows of 20, or blur 20 into 14. Only the tiles' colours tell."""
    if observation.variant is not DUO or observation.view.palette:
        return False
    hue, saturation, value = observation.hsv.reshape(-1, 3).T
    hues = hue[(saturation > MIN_TILE_SATURATION) & (value > 0.3)]
    of_duo = sum(((low < hues) & (hues < high)).sum() for low, high in DUO_HUES)
    if window.unseen_sides:
        return bool(of_duo < 0.85 * len(hues) or observation.chances[..., EMPTY].min() > 0.5)
    return bool(len(hues) - of_duo > max(MAX_ODD_DUO_CELLS, 0.3 * len(hues)))
