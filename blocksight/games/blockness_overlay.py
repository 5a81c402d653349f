"""A Block Ness answer drawn over its photo."""

import cv2
import numpy as np

from blocksight.answer import Answer
from blocksight.engine.blockness import Hole
from blocksight.engine.blockness.formats.positions import position_from_dict
from blocksight.vision.arrays import Bgr, Floats
from blocksight.vision.blockness.camera import Camera, transform
from blocksight.vision.photo import Photo

WHITE, BLACK = (255, 255, 255), (20, 20, 20)
FOUL, DOUBT, UNNAMED = (255, 0, 255), (255, 255, 0), (150, 150, 150)
INKS_BGR = {
    "orange": (30, 130, 250),
    "green": (60, 170, 50),
    "purple": (210, 80, 140),
    "black": BLACK,
    "red": (50, 50, 220),
    "yellow": (30, 210, 245),
    "pink": (190, 140, 245),
    "white": WHITE,
    "blue": (230, 110, 45),
    "brown": (45, 90, 135),
}
LONG_SIDE = 1400  # the pen widths below suit this size


def draw_overlay(photo: Photo, answer: Answer) -> Bgr:
    """Each arch as a line with its level, H and T at the ends, and rings on doubts and fouls."""
    zoom = LONG_SIDE / max(photo.bgr.shape[:2])
    picture: Bgr = cv2.resize(photo.bgr, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    position, tops = position_from_dict(dict(answer.board)), answer.board["levels"]

    def pixel(hole: Hole, height: float = 0.0) -> tuple[int, int]:
        x, y, w = np.array(answer.board["camera"]) @ (hole[1], hole[0], height, 1)
        return round(x / w * zoom * photo.scale), round(y / w * zoom * photo.scale)

    labels = []
    for arch in sorted(position.arches, key=lambda arch: arch.height):
        (one, other), top = arch.holes, tops[arch.height - 1]
        ink = INKS_BGR.get(arch.colour, UNNAMED)
        line = np.array([pixel(one), pixel(one, top), pixel(other, top), pixel(other)], np.int32)
        cv2.polylines(picture, [line], False, _rim(ink), 5, cv2.LINE_AA)
        cv2.polylines(picture, [line], False, ink, 2, cv2.LINE_AA)
        labels.append((line[1:3].sum(axis=0) // 2, str(arch.height), ink))
        for end, hole in position.ends_of(arch.colour).items():
            if hole in arch.holes:
                labels.append((np.array(pixel(hole, top)), end.name[0], ink))
    for (x, y), text, ink in labels:
        cv2.circle(picture, (int(x), int(y)), 12, _rim(ink), -1, cv2.LINE_AA)
        cv2.circle(picture, (int(x), int(y)), 10, ink, -1, cv2.LINE_AA)
        corner = (int(x) - 5, int(y) + 5)
        cv2.putText(picture, text, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.5, _rim(ink), 2, cv2.LINE_AA)
    fouls = tuple(hole for violation in answer.violations for hole in violation.cells)
    for holes, ring, radius in ((answer.uncertain, DOUBT, 14), (fouls, FOUL, 19)):
        for hole in holes:
            cv2.circle(picture, pixel(hole), radius, BLACK, 6, cv2.LINE_AA)
            cv2.circle(picture, pixel(hole), radius, ring, 3, cv2.LINE_AA)
    return picture


def draw_holes(photo: Photo, camera: Camera, holes: Floats) -> Bgr:
    """The lattice that was found, and a post one pitch high on each hole to show the camera."""
    picture = photo.bgr.copy()
    feet = transform(camera.homography, holes)
    tips = camera.project(np.column_stack([holes, np.ones(len(holes))]))
    posts = np.stack([feet, tips], axis=1).round().astype(np.int32)
    cv2.polylines(picture, list(posts), False, WHITE, 1, cv2.LINE_AA)
    for x, y in posts[:, 0].tolist():
        cv2.circle(picture, (x, y), 3, FOUL, -1, cv2.LINE_AA)
    return picture


def _rim(ink: tuple[int, int, int]) -> tuple[int, int, int]:
    return BLACK if ink[1] >= 128 else WHITE
