"""One rendered table, on which a test can lay any of a few pieces."""

from functools import cache

import cv2

from blocksight.engine.blokus import CLASSIC
from tests.engine.blokus.follow.tabletop import BLUE, OPENING, THIRD_ROUND, piece
from training.blokus.camera import Camera
from training.blokus.scene import Scene
from training.blokus.video_stage import RenderedStage

SIDE_BY_SIDE = piece(BLUE, "d18 d17")


@cache
def stage():
    camera = Camera.looking_at(20, (640, 560), cell_pixels=23, tilt=15, turn=4)
    cast = [*OPENING, *THIRD_ROUND, SIDE_BY_SIDE]
    return RenderedStage(Scene(11, harshness=0.4), camera, CLASSIC, cast)


def still(*pieces):
    return cv2.imencode(".jpg", stage().show(pieces))[1].tobytes()


def cells_of(move):
    return [list(cell) for cell in move.cells]
