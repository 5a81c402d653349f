"""Renders turned into what the hole and arch nets see, and what they should say."""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from blocksight.engine.blockness import position_after
from blocksight.vision.arrays import Bgr, Floats
from blocksight.vision.blockness import plan as plans
from blocksight.vision.blockness.camera import Camera
from blocksight.vision.blockness.plan import Mark, Part, Plan
from training.blockness.kits import random_game, random_kit
from training.blockness.layout import Layout, layout_of
from training.blockness.mesh import centre_line
from training.blockness.render import Picture, render
from training.blockness.scene import Scene, random_scene

HEIGHT_STEPS_PER_PITCH = 32  # heights are stored as bytes
NOT_A_LAKE_SHARE = 0.07
PLAYED_SHARE = 0.6  # real games crowd the middle; the other scenes are looser and wilder
END_ON_SHARE = 0.25  # from straight in front, arches in one line are hardest to tell apart
HOLE_SPREAD = 1.1  # of a mark, in output pixels
END_SPREAD = 1.6


@dataclass(frozen=True, eq=False)
class Example:
    """`labels` has half the resolution of `bgr`. `nadir` is that of the plan, if it is one."""

    bgr: Bgr
    labels: NDArray[np.uint8]
    nadir: Floats


def make_examples(seed: int) -> tuple[Example, Example | None]:
    """One for the hole net and, if the scene is a lake, one for the arch net."""
    cv2.setNumThreads(1)
    rng = np.random.default_rng([seed, 3])
    scene = training_scene(seed, rng)
    if rng.random() < NOT_A_LAKE_SHARE:
        scene = random_scene(seed, Layout(scene.layout.zones, (), (), 0.5))
        return _hole_example(scene, render(scene, is_lake=False), np.zeros((0, 3)), rng), None
    picture = render(scene)
    holes = open_holes(scene, picture)
    return _hole_example(scene, picture, holes, rng), _arch_example(scene, picture, holes, rng)


def training_scene(seed: int, rng: np.random.Generator) -> Scene:
    layout = _played_layout(Random(seed)) if rng.random() < PLAYED_SHARE else None
    long_side, heading = int(rng.choice([720, 960, 1120])), rng.uniform(0, 360)
    if rng.random() < END_ON_SHARE:
        heading = 90 * rng.integers(4) + rng.normal(0, 8)
    return random_scene(seed, layout, heading_degrees=heading, long_side=long_side)


def _played_layout(rng: Random) -> Layout:
    kit = random_kit(rng)
    _, moves = random_game(rng, kit, rng.choice((2, 3, 4, 4)))
    return layout_of(position_after(moves), kit, kit.colours)


def open_holes(scene: Scene, picture: Picture) -> Floats:
    """The holes (n, 3) whose middles can be seen."""
    holes = np.insert(np.argwhere(scene.layout.zones > 0)[:, ::-1] * 1.0, 2, 0, axis=1)
    x, y = np.rint(scene.camera.project(holes)).astype(int).T
    return holes[picture.shown[y, x] < 0]


def _hole_example(
    scene: Scene, picture: Picture, holes: Floats, rng: np.random.Generator
) -> Example:
    scale = rng.uniform(420, 720) / scene.size[0]
    size = np.rint(np.array(scene.size) * scale / 2).astype(int) * 2
    bgr = cv2.resize(picture.bgr, size.tolist(), interpolation=cv2.INTER_AREA)
    pixels = (scene.camera.project(holes) + 0.5) * size / scene.size - 0.5
    return Example(bgr, _marks(pixels, size // 2, HOLE_SPREAD)[..., None], np.zeros(3))


def _arch_example(
    scene: Scene, picture: Picture, holes: Floats, rng: np.random.Generator
) -> Example:
    # The reader's idea of the camera is a little off too.
    eye = scene.camera.eye * (1, 1, rng.normal(1, 0.02)) + rng.normal(0, 0.25, 3)
    feet = [hole[::-1] for hoop in scene.layout.hoops for hole in hoop.holes] or [(5, 5)]
    if rng.random() < 0.15:  # the shore and the table must be learnt too
        feet += [(-1, -1), scene.layout.zones.shape[::-1]]
    tallest = max((hoop.height for hoop in scene.layout.hoops), default=0) + 1
    guessed = plans.plan_for(eye, np.array(feet, float), tallest)
    slip = np.eye(3)
    slip[:2, 2] = rng.normal(0, 0.025, 2)
    true = Plan(Camera(guessed.camera.homography @ slip, scene.camera.eye), guessed.size)
    bgr = plans.draw_plan(picture.bgr, scene.camera, true)
    return Example(bgr, arch_labels(scene, picture, true, holes), guessed.nadir())


def arch_labels(scene: Scene, picture: Picture, plan: Plan, holes: Floats) -> NDArray[np.uint8]:
    """The arch net's outputs as bytes, (height, width, OUTPUTS). Paint and height are premultiplied
    by the share of the pixel that is plastic."""
    mesh, half = picture.mesh, (plan.size[0] // 2, plan.size[1] // 2)
    shown = cv2.warpPerspective(
        picture.shown.astype(np.float32),
        plan.from_photo(scene.camera),
        plan.size,
        flags=cv2.INTER_NEAREST,
        borderValue=-1,
    ).astype(int)
    parts = np.append(mesh.parts, Part.BACKGROUND)
    if plan.swaps_axes:
        is_bar = (parts == Part.BAR_ACROSS) | (parts == Part.BAR_DOWN)
        parts = np.where(is_bar, Part.BAR_ACROSS + Part.BAR_DOWN - parts, parts)
    heights = np.append(mesh.quads[:, :, 2].mean(axis=1).clip(0), 0)
    by_quad = np.zeros((len(parts), plans.OUTPUTS), np.uint8)
    by_quad[np.arange(len(parts)), parts] = 255
    by_quad[:-1, plans.PAINT] = (scene.paints[mesh.owners] * picture.tint).clip(0, 255)
    by_quad[:, plans.HEIGHT] = (heights * HEIGHT_STEPS_PER_PITCH).clip(0, 255)
    full = by_quad[shown]
    pieces = np.append(mesh.pieces, -1)[shown]
    full[..., plans.RIM] = 255 * _rims(pieces, heights[shown])
    full[..., plans.CORE] = 255 * _cores(scene, plan, pieces)
    labels: NDArray[np.uint8] = cv2.resize(full, half, interpolation=cv2.INTER_AREA)
    for mark, points in _marked_points(scene.layout, holes).items():
        spread = HOLE_SPREAD if mark == Mark.HOLE else END_SPREAD
        labels[..., plans.MARKS.start + mark] = _marks(plan.camera.project(points), half, spread)
    return labels


def _cores(scene: Scene, plan: Plan, pieces: np.ndarray) -> Floats:
    cores = np.zeros(pieces.shape, np.float32)
    rows, columns = np.nonzero(pieces >= 0)
    numbers = pieces[rows, columns]
    for number, hoop in enumerate(scene.layout.hoops):
        first, second = np.array(hoop.holes)[:, ::-1]
        path = centre_line(hoop, scene.moulding)
        points = np.column_stack([first + path[:, :1] * np.sign(second - first), path[:, 1]])
        line = plan.camera.project(points) @ (1, 1j)
        y, x = rows[numbers == number], columns[numbers == number]
        offsets, steps = (x + 1j * y)[:, None] - line[:-1], np.diff(line) + 1e-6
        distance = abs(offsets - (offsets / steps).real.clip(0, 1) * steps).min(axis=1)
        cores[y, x] = np.exp(-0.5 * (distance / plans.PIXELS_PER_PITCH / plans.CORE_SPREAD) ** 2)
    return cores


def _rims(pieces: np.ndarray, heights: Floats) -> np.ndarray:
    rim = np.zeros(pieces.shape, bool)
    for shift in ((0, 2), (2, 0), (0, -2), (-2, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)):
        other = np.roll(pieces, shift, (0, 1)) != pieces
        rim |= other & (np.roll(heights, shift, (0, 1)) < heights + 0.15)
    return np.asarray(rim & (pieces >= 0))


def _marked_points(layout: Layout, holes: Floats) -> dict[Mark, Floats]:
    shoulders = [(*hole[::-1], hoop.height) for hoop in layout.hoops for hole in hoop.holes]
    figures = [(each.is_head, (*each.hole[::-1], each.hoop.height)) for each in layout.figures]
    points = {
        Mark.FOOT: [(x, y, 0.0) for x, y, _ in shoulders],
        Mark.SHOULDER: shoulders,
        Mark.HEAD: [point for is_head, point in figures if is_head],
        Mark.TAIL: [point for is_head, point in figures if not is_head],
    }
    return {Mark.HOLE: holes} | {mark: np.reshape(at, (-1, 3)) for mark, at in points.items()}


def _marks(pixels: Floats, size: tuple[int, int], spread: float) -> NDArray[np.uint8]:
    """A bump at each of the full-resolution `pixels`, on a picture of half the resolution."""
    centres = (pixels + 0.5) / 2 - 0.5
    across, down = (
        np.exp(-0.5 * ((np.arange(size[axis]) - centres[:, axis, None]) / spread) ** 2)
        for axis in (0, 1)
    )
    return np.asarray((down.T @ across).clip(0, 1) * 255, np.uint8)
