"""Photos of a Block Ness lake in; its position and doubts out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from blocksight.engine.blockness import Hole, Kit
from blocksight.engine.blockness.assumed_kit import lake_around
from blocksight.engine.blockness.position import neighbours
from blocksight.engine.blockness.record import Doubt, DoubtKind, Record
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.vision.arrays import Floats, Ints
from blocksight.vision.blockness.detect.view import LakeView, view_lake
from blocksight.vision.blockness.detect.volume import Ground
from blocksight.vision.blockness.infer import align
from blocksight.vision.blockness.infer.candidates import candidates_in, holes_at
from blocksight.vision.blockness.infer.position import Inference, Known
from blocksight.vision.blockness.locate import is_aside, share_seen, water_colours
from blocksight.vision.photo import Photo

# The share of the holes seen that may lie off the kit's map: pebbles of the shore's print.
MAX_STRAY_HOLES = 0.08
# A hole that is left off a kit's map makes a foul of a foot in it, and a spare one does no harm.
MIN_HOLE_CHANCE = 0.2
MIN_EMPTY_SHARE = 0.8  # of an empty lake's holes that show
CUT_OFF = "Part of the lake is outside the picture. Step back and take it again."
# From hole to hole. The nets are shown 16, and with much fewer in the photo segments run together.
MIN_PITCH_PIXELS = 14
TOO_SMALL = "The lake is too small in the picture. Come closer, or send a larger photo or film."


@dataclass(frozen=True, eq=False)
class Lake:
    """Views of one lake, numbered as its kit is or else from the top left of the first."""

    views: Sequence[LakeView]
    kit: Kit | None
    """None also if this is not the lake of the kit that was given."""

    @cached_property
    def holes(self) -> frozenset[Hole]:
        return holes_at(holes_seen(self.views))

    @property
    def corners(self) -> tuple[tuple[float, float], ...]:
        """Of its bounding box, in pixels of the first photo, clockwise from hole (0, 0)."""
        bottom, right = np.max(list(self.kit.holes if self.kit else self.holes), axis=0) + 0.5
        box = np.array([(-0.5, -0.5, 0), (right, -0.5, 0), (right, bottom, 0), (-0.5, bottom, 0)])
        view = self.views[0]
        return tuple((x, y) for x, y in (view.camera.project(box) / view.photo.scale).tolist())

    @property
    def projection(self) -> Floats:
        """The 3x4 matrix from (column, row, height, 1) to pixels of the first photo."""
        camera = self.views[0].camera.zoomed(1 / self.views[0].photo.scale)
        surface, (x, y, z) = camera.homography, camera.eye
        return np.insert(surface, 2, -surface @ (x, y, 1) / z, axis=1)

    def infer(self, known: Known) -> Inference:
        """Raises NoBoardError for a dotted cloth: it has no monsters, and is aside or patchy."""
        inference, first = Inference(candidates_in(self.views), known), self.views[0]
        if not inference.scene.ends and is_aside(first.photo.bgr, first.camera, first.open_holes):
            raise NoBoardError
        if not inference.scene.colours and share_seen(first.open_holes) < MIN_EMPTY_SHARE:
            raise NoBoardError
        return inference

    def record(self, inference: Inference) -> Record:
        position, doubts = inference.position, inference.doubts()
        ends = (hole for ends in position.both_ends for hole in ends.values())
        beside = np.array([near[::-1] for hole in ends for near in neighbours(hole)], int).reshape(
            -1, 2
        )
        if not np.any(
            [view.at(view.in_picture * 1.0, beside) for view in self.views], axis=0
        ).all():
            doubts += (Doubt(DoubtKind.HIDDEN, CUT_OFF),)
        if max(view.pitch_pixels for view in self.views) < MIN_PITCH_PIXELS:
            doubts += (Doubt(DoubtKind.HIDDEN, TOO_SMALL),)
        lake = None if self.kit else lake_around(self.holes)
        levels = tuple(round(top, 2) for top in inference.rungs.tolist())
        return Record(position, kit=self.kit, lake=lake, doubts=doubts, levels=levels)


def view_all(photos: Sequence[Photo], is_film: bool = False) -> dict[int, LakeView]:
    """The photos that show a lake, by their places, with their holes numbered alike.

    Raises NoBoardError if none does, and `views-differ` if two photos show different lakes.
    """
    views: dict[int, LakeView] = {}
    for number, photo in enumerate(photos):
        try:
            view = view_lake(photo)
        except NoBoardError:
            continue
        if earlier := list(views.values()):
            view = align.aligned(view, holes_seen(earlier), candidates_in(earlier, least=0))
            if not any(align.are_one_lake(view, other) for other in earlier):
                if is_film:
                    continue
                message = (
                    "These photos do not show the same position. Combine photos of one lake only."
                )
                raise BlocksightError("views-differ", message)
        views[number] = view
    if not views:
        raise NoBoardError
    return views


def numbered(views: Sequence[LakeView], kit: Kit | None) -> Lake:
    holes = holes_seen(views)
    if kit:
        brightness = water_colours(views[0].photo.bgr, views[0].camera, holes).sum(axis=1)
        is_open = views[0].at(views[0].ground[0], holes) > 0.5
        change = align.onto_kit(
            holes, np.where(is_open, brightness, np.median(brightness[is_open])), kit
        )
        lake = Lake([view.renumbered(change) for view in views], kit)
        if len(lake.holes - kit.holes) <= MAX_STRAY_HOLES * len(lake.holes):
            return lake
    return Lake([view.renumbered(align.to_top_left(holes)) for view in views], None)


def holes_seen(views: Sequence[LakeView]) -> Ints:
    """Open, or with a foot in them. One with no neighbour is a pebble of the shore's print."""
    found = [v.places(v.ground[Ground.OPEN_HOLE] > MIN_HOLE_CHANCE) for v in views]
    found += [v.likely_feet(2).reshape(-1, 2) for v in views]
    holes = np.unique(np.concatenate(found), axis=0)
    return np.asarray(holes[(abs(holes[:, None] - holes).max(axis=2) <= 1).sum(axis=1) > 1])
