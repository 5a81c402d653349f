"""Lattices of the right size that are not the game they seem to be."""

import cv2
import numpy as np

from blocksight.engine.blokus import DUO
from blocksight.engine.blokus.pieces import LARGEST_PIECE
from blocksight.vision.blokus.classify import CellMap
from blocksight.vision.blokus.locate import find_centres
from blocksight.vision.blokus.nets import CLASSIC_KINDS, EMPTY, STAND_IN, TILES
from blocksight.vision.blokus.observation import MIN_TILE_SATURATION, Observation
from blocksight.vision.blokus.window import Window

DUO_HUES = (5, 48), (250, 325)
MAX_ODD_DUO_CELLS = 20  # a hand, or a few stand-ins
# A set has 89, and a box may hold strays from another.
MAX_TILES_OF_A_COLOUR = 130
# Wood has at most this much blue to its red. Inked lines are at most this bright beside it.
WOOD_BLUE, INK = 0.8, 0.85
# Badly faded tiles have 0.25, and those of a sepia print less than this.
GREY_SATURATION = 0.15
# Stones can pass for a few tiles.
MAX_STONES = 0.1
# Of the tiles, in pieces of three to five squares; and of the cells, clearly read and on a board.
MIN_SHARE_IN_PIECES, MIN_CLEAR_SHARE, MIN_ON_BOARD = 0.6, 0.85, 0.95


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


def shows_pieces(cells: CellMap) -> bool:
    """Whether tiles of several colours lie in the shapes of pieces, as on no other game's board."""
    logits = cells.output[..., CLASSIC_KINDS]
    second, best = np.moveaxis(np.sort(logits)[..., -2:], -1, 0)
    kinds = np.where(cells.in_picture & (best - second > 2), logits.argmax(-1), EMPTY)
    sizes = [
        cv2.connectedComponentsWithStats(np.uint8(kinds == kind), connectivity=4)[2][
            1:, cv2.CC_STAT_AREA
        ]
        for kind in range(logits.shape[-1])[TILES]
    ]
    in_pieces = np.array([each[(each >= 3) & (each <= LARGEST_PIECE)].sum() for each in sizes])
    tiles = sum(each.sum() for each in sizes)
    return bool((in_pieces >= 4).sum() >= 2 and in_pieces.sum() >= MIN_SHARE_IN_PIECES * tiles)


def is_board_at_all(observation: Observation) -> bool:
    """For corners that a person has placed. A poor photo of a board passes, and a chess set not."""
    cells, chances = observation.cells, observation.chances
    is_clear = (chances[..., :STAND_IN].max(-1) > 0.9).mean() > MIN_CLEAR_SHARE
    if shows_pieces(cells):
        return True
    is_plausible = is_clear and cells.on_board.mean() > MIN_ON_BOARD
    # To the classifier a bare table is an empty board, but the locator finds no cells on it.
    has_cells = len(find_centres(cells.flat)[0]) > cells.in_picture.size / 2
    return bool(is_plausible and has_cells and not is_other_game(observation))


def lacks_colour(observation: Observation) -> bool:
    """A classic board with tiles, in a black-and-white photo. A profile may know grey tiles."""
    if observation.variant is DUO or observation.view.palette:
        return False
    is_laid = ~np.isin(observation.chances.argmax(-1), (EMPTY, observation.chances.shape[-1] - 1))
    saturations = observation.hsv[is_laid, 1]
    return len(saturations) > 2 and bool(np.quantile(saturations, 0.9) < GREY_SATURATION)
