"""One photo as the arch net sees it."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from blocksight.engine.blockness import Hole
from blocksight.engine.errors import NoBoardError
from blocksight.vision.arrays import Bgr, Floats, Mask
from blocksight.vision.blockness import plan as plans
from blocksight.vision.blockness.camera import (
    Camera,
    camera_from_homography,
    lattice_slip,
    transform,
)
from blocksight.vision.blockness.locate import MAX_RESIDUAL, MIN_HOLES, NO_LAKE, locate_lake, peaks
from blocksight.vision.blockness.plan import Mark, Part, Plan
from blocksight.vision.net import run_net
from blocksight.vision.photo import Photo

ARCH_NET = Path(__file__).with_name("arches.onnx")
MIN_HOLE_CHANCE = 0.35
HOLE_RIM = 0.3 * np.array([(np.cos(turn), np.sin(turn)) for turn in np.arange(8) * np.pi / 4])
# The arch net draws holes a little towards where the plan's grid says that they should be.
PLAN_HOLE_WEIGHT = 0.2
# Arches can hide whole rows at the far side, so the plan reaches past the holes that were seen.
HIDDEN_ROWS = 1
# In pitches. Past the empty holes there may be a row full of feet, and a head that looks outwards.
SHORE, FIGURE_HEIGHT = 2.0, 1.5
LIFTED_SHADOWS = np.rint(255 * np.linspace(0, 1, 256) ** 0.6).astype(np.uint8)


@dataclass(frozen=True, eq=False)
class LakeView:
    """`camera` projects into `photo.bgr`. `maps` (OUTPUTS, h, w) are the net's, as probabilities,
    with bars named for the lake's axes; `plan` projects into them at twice their resolution."""

    photo: Photo
    camera: Camera
    plan: Plan
    maps: Floats
    holes: frozenset[Hole]  # seen empty

    def sample(self, channel: int, points: Floats) -> Floats:
        """One map's values where `points` (..., 3) of lake space appear."""
        return np.asarray(self.sample_maps(slice(channel, channel + 1), points)[0])

    def sample_maps(self, channels: slice, points: Floats) -> Floats:
        """The same for several maps at once: (channels, ...)."""
        numbers = range(len(self.maps))[channels]
        values = np.zeros((len(numbers), points.size // 3), np.float32)
        if points.size:
            at = (self.plan.camera.project(points.reshape(-1, 3)) - 0.5) / 2
            # OpenCV takes at most 32767 points a row.
            padded = np.resize(at.astype(np.float32), (len(at) // 1024 + 1, 1024, 2))
            for row, n in enumerate(numbers):
                outside = float(n == Part.BACKGROUND)
                found = cv2.remap(self.maps[n], padded, None, cv2.INTER_LINEAR, borderValue=outside)
                values[row] = found.ravel()[: len(at)]
        return values.reshape(len(numbers), *points.shape[:-1])

    @property
    def shows_figure(self) -> Mask:
        return np.asarray(self.maps[Part.HEAD] + self.maps[Part.TAIL] > 0.85)

    def mark(self, mark: Mark, points: Floats) -> Floats:
        return self.sample(plans.MARKS.start + mark, points)

    def renumbered(self, change: Floats) -> LakeView:
        """The view with its holes numbered anew: `change` is a 3x3 quarter-turn and shift."""
        maps = _swap_bars(self.maps) if change[0, 0] == 0 else self.maps
        plan = Plan(self.plan.camera.renumbered(change), self.plan.size)
        holes = as_holes(transform(change, as_points(self.holes)))
        return LakeView(self.photo, self.camera.renumbered(change), plan, maps, holes)


def as_points(holes: frozenset[Hole] | list[Hole] | tuple[Hole, ...]) -> Floats:
    return np.array([(column, row) for row, column in holes], float).reshape(-1, 2)


def as_holes(points: Floats) -> frozenset[Hole]:
    return frozenset((round(y), round(x)) for x, y in points.tolist())


def view_lake(photo: Photo) -> LakeView:
    """Raises NoBoardError, before the costly net is run, unless the photo shows a lake."""
    camera, places = locate_lake(photo.bgr)
    holes = np.rint(places)
    plan = plans.plan_for(camera.eye, np.concatenate([holes - HIDDEN_ROWS, holes + HIDDEN_ROWS]))
    maps = _probabilities(_net_maps(plans.draw_plan(photo.bgr, camera, plan), plan))
    maps = _swap_bars(maps) if plan.swaps_axes else maps
    return _refined(LakeView(photo, camera, plan, maps, frozenset()), places)


def _net_maps(drawn: Bgr, plan: Plan) -> Floats:
    """The mean of two looks. With its shadows lifted, a black leg is less like a hole."""
    plain, lifted = (
        run_net(ARCH_NET, plans.net_input(bgr, plan.nadir())[None])[0]
        for bgr in (drawn, LIFTED_SHADOWS[drawn])
    )
    maps: Floats = (plain + lifted) / 2
    maps[plans.PAINT] = plain[plans.PAINT]
    return maps


def _probabilities(maps: Floats) -> Floats:
    parts = np.exp(maps[plans.PARTS] - maps[plans.PARTS].max(axis=0))
    maps[plans.PARTS] = parts / parts.sum(axis=0)
    for channels in (plans.MARKS, plans.RIM, plans.CORE):
        maps[channels] = 1 / (1 + np.exp(-maps[channels].clip(-30, 30)))
    return maps


def _swap_bars(maps: Floats) -> Floats:
    order = np.arange(len(maps))
    order[[Part.BAR_ACROSS, Part.BAR_DOWN]] = Part.BAR_DOWN, Part.BAR_ACROSS
    return maps[order]


def _refined(view: LakeView, located: Floats) -> LakeView:
    """The camera fitted again, now that the plan shows more holes, and which are half covered."""
    in_plan = peaks(view.maps[plans.MARKS.start + Mark.HOLE], MIN_HOLE_CHANCE)
    seen = transform(np.linalg.inv(view.plan.camera.homography), in_plan)
    seen = seen[np.hypot(*(seen - np.rint(seen)).T) < MAX_RESIDUAL]
    if len(seen) < MIN_HOLES:
        raise NoBoardError(NO_LAKE)
    places = np.vstack([located, seen])
    rims = np.insert(np.rint(places)[:, None] + HOLE_RIM, 2, 0, axis=2)
    weights = view.sample(Part.BACKGROUND, rims).mean(axis=1) ** 6 + 0.01
    weights[len(located) :] *= PLAN_HOLE_WEIGHT
    slip = lattice_slip(places, weights)
    camera, _ = camera_from_homography(view.camera.homography @ slip, *view.photo.bgr.shape[1::-1])
    plan = Plan(Camera(view.plan.camera.homography @ slip, camera.eye), view.plan.size)
    return LakeView(view.photo, camera, plan, _over_lake(view.maps, plan, seen), as_holes(seen))


def _over_lake(maps: Floats, plan: Plan, holes: Floats) -> Floats:
    """With nothing where no monster could appear: the box's rim can look like a long arch."""
    around = (holes[:, None] + SHORE * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])).reshape(-1, 2)
    heights = 0, min(plans.MAX_HEIGHT + FIGURE_HEIGHT, plan.camera.eye[2] / 2)
    reach = plan.camera.project(np.vstack([np.insert(around, 2, z, axis=1) for z in heights]))
    inside = np.zeros(maps.shape[1:], np.uint8)
    cv2.fillConvexPoly(inside, cv2.convexHull((reach / 2).astype(np.int32)), 1)
    for channels in (plans.PARTS, plans.MARKS, plans.CORE):
        maps[channels] *= inside
    maps[Part.BACKGROUND] += 1 - inside
    return maps
