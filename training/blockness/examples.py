"""Renders turned into what the nets see, and what they should say."""

from dataclasses import replace
from random import Random
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from blocksight.vision.arrays import Floats
from blocksight.vision.blockness.detect import rectify, volume
from blocksight.vision.blockness.detect.rectify import RectifiedView
from blocksight.vision.blockness.locate.camera import Camera, transform
from blocksight.vision.lattice import Lattice
from training.blockness.kits import random_game, random_kit
from training.blockness.labels import Mark, Part
from training.blockness.layout import Layout, layout_of
from training.blockness.playout import position_after
from training.blockness.render import Picture, render
from training.blockness.scene import Scene, random_scene
from training.blockness.surfaces import hsv
from training.blokus.camera import random_camera
from training.blokus.positions import legal_position
from training.blokus.scene import Scene as BoardScene
from training.blokus.scene import grid_of

Bytes = NDArray[np.uint8]
Example = dict[str, Any]
"""Arrays by name, as `numpy.savez` takes them."""

HEIGHT_STEPS_PER_PITCH = 32  # heights are stored as bytes
NOT_A_LAKE_SHARE, HAND_SHARE = 0.04, 0.04
PLAYED_SHARE = 0.7  # real games crowd the middle; the other scenes are looser and wilder
UNFINISHED_SHARE = 0.15
END_ON_SHARE = 0.15  # from straight in front, arches in one line are hardest to tell apart
HOLE_SPREAD, END_SPREAD = 1.1, 1.6  # of a mark, in output pixels


def make_example(seed: int) -> Example:
    """A photo with its holes and, if the scene is a lake, the rectified photo with its arches."""
    cv2.setNumThreads(1)
    rng = np.random.default_rng([seed, 3])
    scene = _training_scene(seed, rng)
    if rng.random() < NOT_A_LAKE_SHARE:
        scene = random_scene(seed, Layout(scene.layout.zones, (), (), 0.5))
        return _hole_example(scene, render(scene, is_lake=False), np.zeros((0, 3)), rng)
    picture, hand = render(scene), np.zeros(scene.size[::-1], np.uint8)
    if rng.random() < HAND_SHARE:
        picture = _with_hand(scene, picture, hand, rng)
    holes = np.insert(np.argwhere(scene.layout.zones > 0)[:, ::-1] * 1.0, 2, 0, axis=1)
    x, y = _pixels(scene, holes)
    holes = holes[(picture.shown[y, x] < 0) & (hand[y, x] == 0)]
    return _hole_example(scene, picture, holes, rng) | _arch_example(scene, picture, holes, rng)


def make_other_board(seed: int) -> Example:
    """A photo of a board of squares, which has no holes however blue and regular it is."""
    cv2.setNumThreads(1)
    rng, position = np.random.default_rng([seed, 4]), legal_position(Random(seed))
    camera = random_camera(
        rng, position.variant.size, cell_pixels=rng.uniform(11, 28), tilts=(0, 65)
    )
    bgr = BoardScene(seed).photograph(grid_of(position.rows()), camera).bgr
    height, width = (max(side // 2, 64) for side in bgr.shape[:2])
    jpeg = cv2.imencode(".jpg", cv2.resize(bgr, (2 * width, 2 * height)))[1]
    return {"photo": jpeg, "holes": np.zeros((height, width), np.uint8)}


def _training_scene(seed: int, rng: np.random.Generator) -> Scene:
    layout = _played_layout(Random(seed)) if rng.random() < PLAYED_SHARE else None
    long_side, heading = int(rng.choice([720, 960, 1120])), rng.uniform(0, 360)
    if rng.random() < END_ON_SHARE:
        heading = 90 * rng.integers(4) + rng.normal(0, 8)
    return random_scene(seed, layout, heading_degrees=heading, long_side=long_side)


def _played_layout(rng: Random) -> Layout:
    kit = random_kit(rng)
    _, moves = random_game(rng, kit, rng.choice((2, 3, 4, 4)))
    if rng.random() < UNFINISHED_SHARE:
        moves = moves[: rng.randrange(len(moves))]
    return layout_of(position_after(moves), kit, kit.colours)


def _with_hand(scene: Scene, picture: Picture, hand: Bytes, rng: np.random.Generator) -> Picture:
    """The picture with a palm, fingers and an arm drawn over it, and into the mask `hand`."""
    palm = rng.uniform(0.3, 0.7, 2) * scene.size
    size, heading = scene.size[0] * rng.uniform(0.035, 0.08), rng.uniform(0, 2 * np.pi)
    fingers = [(np.pi + lean, rng.uniform(1.6, 2.8), 0.45) for lean in (-0.9, -0.35, 0, 0.3, 0.6)]
    for lean, length, girth in [(0, 30, 1.6), (0, 0, 2), *fingers]:
        tip = palm + size * length * np.array([np.cos(heading + lean), np.sin(heading + lean)])
        cv2.line(hand, palm.astype(int), tip.astype(int), 1, round(size * girth))
    skin = hsv(rng.uniform(10, 30), rng.uniform(0.2, 0.55), rng.uniform(0.35, 0.98))
    roundness = 0.55 + 0.45 * cv2.blur(np.float32(hand), (int(size), int(size)))
    bgr = np.where(hand[..., None], roundness[..., None] * skin, picture.bgr).astype(np.uint8)
    return replace(picture, bgr=bgr, shown=np.where(hand, -1, picture.shown))


def _pixels(scene: Scene, points: Floats) -> NDArray[np.int64]:
    pixels = np.rint(scene.camera.project(points)).clip(0, np.array(scene.size) - 1)
    return np.moveaxis(pixels.astype(np.int64), -1, 0)


def _hole_example(
    scene: Scene, picture: Picture, holes: Floats, rng: np.random.Generator
) -> Example:
    scale = rng.uniform(420, 720) / scene.size[0]
    size = np.rint(np.array(scene.size) * scale / 2).astype(int) * 2
    bgr = cv2.resize(picture.bgr, size.tolist(), interpolation=cv2.INTER_AREA)
    pixels = (scene.camera.project(holes) + 0.5) * size / scene.size - 0.5
    jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 97])[1]
    return {"photo": jpeg, "holes": _marks(pixels, size // 2, HOLE_SPREAD)}


def _arch_example(
    scene: Scene, picture: Picture, holes: Floats, rng: np.random.Generator
) -> Example:
    """Places are in pitches from the corner of the rectified photo."""
    layout = scene.layout
    feet = [hole[::-1] for hoop in layout.hoops for hole in hoop.holes] or [(3, 3), (8, 8)]
    if rng.random() < 0.1:  # the shore and the table must be learnt too
        feet += [(-1, -1), layout.zones.shape[::-1]]
    box = np.array([np.min(feet, axis=0), np.max(feet, axis=0)])
    box += rng.integers(0, 2, (2, 2)) * [[-1], [1]]
    tallest = max((hoop.height for hoop in layout.hoops), default=2) + rng.uniform(0.8, 2)
    view = rectify.rectified_view(scene.camera.eye, box * 1.0, tallest)
    slip = np.eye(3)  # the reader's idea of the lattice is a little off
    slip[:2, :2] += rng.normal(0, 0.003, (2, 2))
    slip[:2, 2] = rng.normal(0, 0.03, 2) + (np.eye(2) - slip[:2, :2]) @ box.mean(axis=0)
    drawn = RectifiedView(Camera(view.camera.homography @ slip, scene.camera.eye), view.size)

    to_view = view.camera.homography / [[volume.PIXELS_PER_PITCH], [volume.PIXELS_PER_PITCH], [1]]
    corners = np.sort(np.rint(transform(to_view, box * 1.0)).astype(int), axis=0)
    columns, rows = (np.arange(low, high + 1) for low, high in corners.T)
    in_lake = transform(np.linalg.inv(to_view), np.dstack(np.meshgrid(columns, rows)) * 1.0)
    points = np.stack([np.insert(in_lake, 2, height, axis=2) for height in volume.HEIGHTS])
    x, y = _pixels(scene, points)
    owners = np.append(picture.mesh.owners, -1)[picture.shown[y, x]]
    is_open = (abs(in_lake[:, :, None] - holes[:, :2]).sum(axis=3) < 0.1).any(axis=2)
    carried = {(each.hoop, each.hole): 2 - each.is_head for each in layout.figures}
    arches = [
        (
            *(transform(to_view, np.array(hoop.holes)[:, ::-1] * 1.0) - corners[0]).ravel(),
            *(carried.get((hoop, hole), 0) for hole in hoop.holes),
            hoop.owner,
            hoop.height,
        )
        for hoop in layout.hoops
    ]
    return {
        "rectified": rectify.draw(picture.bgr, Lattice.flat(scene.camera.homography), drawn),
        "features": _feature_labels(scene, picture, drawn, holes),
        "eye": view.nadir() / volume.PIXELS_PER_PITCH,
        "first": corners[0],
        "owners": owners.astype(np.int8),
        "is_open": is_open,
        "arches": np.reshape(arches, (-1, 8)),
    }


def arch_labels(example: Example) -> tuple[Floats, Floats]:
    """What the arch net should say, and how much each yes-or-no channel counts there."""
    owners = example["owners"]
    labels, weights = np.zeros((2, volume.CHANNELS, *owners.shape), np.float32)
    for *whole, top in example["arches"]:
        *feet, first_carries, last_carries, owner = np.rint(whole).astype(int)
        ends = np.reshape(feet, (2, 2))
        apart = abs(volume.HEIGHTS - np.clip(top - volume.HALF_BAR, *volume.HEIGHTS[[1, -1]]))
        shares = (1 - apart / volume.SLICE_PITCHES).clip(0)
        # The net must also answer at a height that it has misjudged by a slice or so.
        near = (0.6 - apart / volume.SLICE_PITCHES / 4).clip(0)
        for (start, end), carries in ((ends, first_carries), (ends[::-1], last_carries)):
            step = volume.STEPS.tolist().index(np.sign(end - start).tolist())
            x, y = np.linspace(start, end, abs(end - start).sum() + 1).round().astype(int).T
            labels[volume.STARTS.start + step, :, y[0], x[0]] = shares
            labels[volume.CARRIES.start + carries, :, y[0], x[0]] = near
            labels[volume.GOES_ON.start + step, :, y[1:-1], x[1:-1]] += near > 0
            weights[volume.GOES_ON.start + step, :, y[1:], x[1:]] += near
            weights[volume.SHOWS, :, y, x] += near
            weights[volume.SHOWS, 1 : shares.argmax(), y[0], x[0]] = 1
            labels[volume.SHOWS, :, y, x] += (near > 0) & (owner == owners[:, y, x].T)
            leg = slice(1, shares.argmax()), y[0], x[0]
            labels[volume.SHOWS][leg] = owners[leg] == owner
    labels[volume.NO_FOOT, 0] = 1 - labels[volume.STARTS].sum(axis=(0, 1))
    is_plastic, is_open = owners[0] >= 0, example["is_open"]
    labels[volume.GROUND, 0] = is_open, is_plastic, ~(is_open | is_plastic)
    return labels.clip(0, 1), weights


def _feature_labels(scene: Scene, picture: Picture, view: RectifiedView, holes: Floats) -> Bytes:
    """The feature net's maps as bytes, channels last. Paint and height are premultiplied
    by the share of the pixel that is plastic."""
    mesh, half = picture.mesh, (view.size[0] // 2, view.size[1] // 2)
    shown = cv2.warpPerspective(
        picture.shown.astype(np.float32),
        view.from_photo(scene.camera),
        view.size,
        flags=cv2.INTER_NEAREST,
        borderValue=-1,
    ).astype(int)
    parts = np.append(mesh.parts, Part.BACKGROUND)
    if view.swaps_axes:
        is_bar = (parts == Part.BAR_ACROSS) | (parts == Part.BAR_DOWN)
        parts = np.where(is_bar, Part.BAR_ACROSS + Part.BAR_DOWN - parts, parts)
    heights = np.append(mesh.quads[:, :, 2].mean(axis=1).clip(0), 0)
    by_quad = np.zeros((len(parts), volume.RIM + 1), np.uint8)
    by_quad[np.arange(len(parts)), parts] = 255
    by_quad[:-1, volume.PAINT] = (scene.paints[mesh.owners] * picture.tint).clip(0, 255)
    by_quad[:, volume.HEIGHT] = (heights * HEIGHT_STEPS_PER_PITCH).clip(0, 255)
    full = by_quad[shown]
    pieces = np.append(mesh.pieces, -1)[shown]
    full[..., volume.RIM] = 255 * _rims(pieces, heights[shown])
    labels: Bytes = cv2.resize(full, half, interpolation=cv2.INTER_AREA)
    for mark, points in _marked_points(scene.layout, holes).items():
        spread = HOLE_SPREAD if mark == Mark.HOLE else END_SPREAD
        labels[..., volume.MARKS.start + mark] = _marks(view.camera.project(points), half, spread)
    return labels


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


def _marks(pixels: Floats, size: tuple[int, int], spread: float) -> Bytes:
    """A bump at each of the full-resolution `pixels`, on a picture of half the resolution."""
    centres = (pixels + 0.5) / 2 - 0.5
    across, down = (
        np.exp(-0.5 * ((np.arange(size[axis]) - centres[:, axis, None]) / spread) ** 2)
        for axis in (0, 1)
    )
    return np.asarray((down.T @ across).clip(0, 1) * 255, np.uint8)
