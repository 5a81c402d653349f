"""A game drawn over its photo, with the rows and columns that messages use."""

from itertools import product

import cv2
import numpy as np

from blocksight.engine.blockness import Hole
from blocksight.engine.blockness.formats.records import level_tops
from blocksight.engine.blockness.kit import holes_of
from blocksight.engine.errors import NoBoardError
from blocksight.model.drawing import bgr_of, paint_and_ink
from blocksight.model.game import Game
from blocksight.vision.arrays import Bgr, Floats
from blocksight.vision.blockness.locate import locate_lake
from blocksight.vision.lettering import write_label
from blocksight.vision.photo import Photo

WHITE, BLACK = (255, 255, 255), (20, 20, 20)
FOUL, DOUBT = (255, 0, 255), (255, 255, 0)
LONG_SIDE = 1400  # the pen widths below suit this size


def draw_overlay(photo: Photo, projection: Floats, game: Game) -> Bgr:
    """Each arch as a line with its level, H and T at the ends, and rings on doubts and fouls."""
    zoom = LONG_SIDE / max(photo.bgr.shape[:2])
    picture: Bgr = cv2.resize(photo.bgr, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    record, verdict = game.record, game.verdict
    position, tops = record.position, level_tops(record)

    def pixel(hole: Hole, height: float = 0.0) -> tuple[int, int]:
        x, y, w = projection @ (hole[1], hole[0], height, 1)
        return round(x / w * zoom * photo.scale), round(y / w * zoom * photo.scale)

    bottom, right = np.max(list(holes_of(record.kit.lake if record.kit else record.lake)), axis=0)
    for row, column in product(range(bottom + 1), (-1, right + 1)):
        write_label(picture, str(row), np.array(pixel((row, column))), 12)
    for row, column in product((-1, bottom + 1), range(right + 1)):
        write_label(picture, str(column), np.array(pixel((row, column))), 12)
    labels = []
    for arch in sorted(position.arches, key=lambda arch: arch.height):
        (one, other), top = arch.holes, tops[arch.height - 1]
        ink = bgr_of(paint_and_ink(arch.colour)[0])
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
    fouls = tuple(hole for violation in verdict.violations for hole in violation.cells)
    for holes, ring, radius in ((verdict.uncertain, DOUBT, 14), (fouls, FOUL, 19)):
        for hole in holes:
            cv2.circle(picture, pixel(hole), radius, BLACK, 6, cv2.LINE_AA)
            cv2.circle(picture, pixel(hole), radius, ring, 3, cv2.LINE_AA)
    return picture


def search_steps(photo: Photo) -> dict[str, Bgr]:
    """The lattice that was found, and a post one pitch high on each hole to show the camera."""
    try:
        lake = locate_lake(photo)
    except NoBoardError:
        return {}
    picture, feet = photo.bgr.copy(), lake.lattice.to_pixels(lake.holes)
    tips = lake.camera.project(np.insert(lake.holes, 2, 1, axis=1))
    posts = np.stack([feet, tips], axis=1).round().astype(np.int32)
    cv2.polylines(picture, list(posts), False, WHITE, 1, cv2.LINE_AA)
    for x, y in posts[:, 0].tolist():
        cv2.circle(picture, (x, y), 3, FOUL, -1, cv2.LINE_AA)
    return {"2-lake-holes": picture}


def _rim(ink: tuple[int, int, int]) -> tuple[int, int, int]:
    return BLACK if ink[1] >= 128 else WHITE
