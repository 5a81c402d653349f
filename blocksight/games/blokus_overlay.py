"""A Blokus answer drawn over its photo."""

from collections.abc import Iterable

import cv2
import numpy as np

from blocksight.answer import Answer
from blocksight.engine.verdict import Cell
from blocksight.vision.arrays import Bgr, Floats, Ints
from blocksight.vision.blokus.classify import View
from blocksight.vision.blokus.pictures import KIND_COLOURS, enlarged

LETTERS = ".BYRG"
WHITE, BLACK = (255, 255, 255), (20, 20, 20)
FOUL, DOUBT = (255, 0, 255), (255, 255, 0)
TILE_COLOURS = {"purple": (150, 40, 120), "orange": (20, 140, 250), "black": BLACK, "white": WHITE}
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])


def draw_overlay(view: View, answer: Answer) -> Bgr:
    """A dot on every tile read, a cyan frame on doubtful cells and a magenta one on fouls."""
    picture, zoom = enlarged(view.photo)
    grid = answer.grid or []

    def outline(cell: tuple[float, float], half_side: float) -> Ints:
        nodes: Floats = np.array(cell[::-1]) + SQUARE * half_side
        return (view.to_pixels(nodes) * zoom).round().astype(np.int32)

    def frame(cells: Iterable[Cell], colour: tuple[int, int, int]) -> None:
        shapes = [outline(cell, 0.47) for cell in cells]
        cv2.polylines(picture, shapes, True, BLACK, 6, cv2.LINE_AA)
        cv2.polylines(picture, shapes, True, colour, 3, cv2.LINE_AA)

    inks = {
        name[0].upper(): TILE_COLOURS.get(answer.name_of(name))
        or KIND_COLOURS[LETTERS.index(name[0].upper())].tolist()
        for name in answer.colours
    }
    for row, letters in enumerate(grid):
        for column, letter in enumerate(letters):
            if letter in inks:
                dot = outline((row, column), 0.17)
                cv2.fillConvexPoly(picture, dot, inks[letter], cv2.LINE_AA)
                cv2.polylines(picture, [dot], True, WHITE, 1, cv2.LINE_AA)
    frame(answer.uncertain, DOUBT)
    frame((cell for foul in answer.violations if foul.certain for cell in foul.cells), FOUL)
    return picture
