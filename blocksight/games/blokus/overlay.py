"""A game drawn over its photo, with the coordinates that messages use."""

from collections.abc import Iterable
from itertools import product
from string import ascii_lowercase

import cv2
import numpy as np

from blocksight.engine.blokus import to_cells
from blocksight.engine.verdict import Cell
from blocksight.model.drawing import bgr_of, paint_and_ink
from blocksight.model.game import Game
from blocksight.vision.arrays import Bgr, Floats, Ints
from blocksight.vision.blokus.classify import View
from blocksight.vision.blokus.pictures import enlarged
from blocksight.vision.lettering import write_label

WHITE, BLACK = (255, 255, 255), (20, 20, 20)
FOUL, DOUBT = (255, 0, 255), (255, 255, 0)
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def draw_overlay(view: View, game: Game) -> Bgr:
    """A dot on every tile read, a cyan frame on doubtful cells and a magenta one on fouls."""
    picture, zoom = enlarged(view.photo)
    verdict, position = game.verdict, game.record.position
    size = position.variant.size

    def outline(cell: tuple[float, float], half_side: float) -> Ints:
        nodes: Floats = np.array(cell[::-1]) + SQUARE * half_side
        return (view.to_pixels(nodes) * zoom).round().astype(np.int32)

    def frame(cells: Iterable[Cell], colour: tuple[int, int, int]) -> None:
        shapes = [outline(cell, 0.47) for cell in cells]
        cv2.polylines(picture, shapes, True, BLACK, 6, cv2.LINE_AA)
        cv2.polylines(picture, shapes, True, colour, 3, cv2.LINE_AA)

    for colour in position.colours_on_board:
        paint = bgr_of(paint_and_ink(verdict.name_of(colour))[0])
        for cell in to_cells(position.cells_of(colour)):
            cv2.fillConvexPoly(picture, dot := outline(cell, 0.17), paint, cv2.LINE_AA)
            cv2.polylines(picture, [dot], True, WHITE, 1, cv2.LINE_AA)
    frame(verdict.uncertain, DOUBT)
    frame((cell for foul in verdict.violations if foul.certain for cell in foul.cells), FOUL)
    for at, edge in product(range(size), (-1, size)):
        for cell, text in (((edge, at), ascii_lowercase[at]), ((at, edge), str(size - at))):
            corners = outline(cell, 0.5)
            write_label(picture, text, corners.mean(axis=0), cv2.contourArea(corners) ** 0.5 / 2)
    return picture
