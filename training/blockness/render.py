"""Draws a scene: quads from far to near, with a shadow map, sky shade and a camera's faults."""

from dataclasses import dataclass

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats, Ints
from blocksight.vision.blockness.locate.camera import Camera
from training.blockness.mesh import EYE_WHITE, PUPIL, Mesh, build_mesh
from training.blockness.scene import Scene
from training.blockness.surfaces import (
    TEXELS_PER_PITCH,
    clouds,
    hsv,
    lake_print,
    other_board,
    table_top,
)

GAMMA = 2.2
BOX_DEPTH = 3.5  # pitches from the lake down to the table
SHADOW_TEXELS_PER_PITCH = 8
SUBPIXEL_BITS = 4


@dataclass(frozen=True, eq=False)
class Picture:
    """`shown` holds, for each pixel, the quad of `mesh` that it shows, or -1."""

    bgr: Bgr
    shown: Ints
    mesh: Mesh
    tint: Floats  # what the light's colour and the exposure did to B, G and R


@dataclass(frozen=True, eq=False)
class _Light:
    lamp: Camera  # looks at the lake from the lamp, with the shadow map as its picture
    tops: Floats  # the shadow map: the height of the first thing that the lamp's ray meets
    ambient: float  # the share of the light that comes from all round


def render(scene: Scene, *, is_lake: bool = True) -> Picture:
    """The scene as a camera would see it. With `is_lake` false, another game's board lies there."""
    rng = np.random.default_rng([scene.seed, 1])
    border = int(rng.integers(1, 4))
    rows, columns = (side + 2 * border for side in scene.layout.zones.shape)
    if is_lake:
        board = lake_print(scene.layout.zones, border, scene.camera.eye, rng)
    else:
        board = other_board((rows, columns), rng)
    bgr = _table(scene, rng)
    rim = rng.choice([0, rng.uniform(0.1, 0.7)])
    box = hsv(rng.uniform(0, 360), rng.uniform(0, 0.9), rng.uniform(0.1, 0.9))
    mesh = build_mesh(scene.layout, scene.moulding, np.random.default_rng([scene.seed, 2]))
    light = _light(mesh, border, (columns, rows), rng)
    corners = np.array([(0, 0), (columns, 0), (columns, rows), (0, rows)]) - border - 0.5
    _draw_box(bgr, scene.camera, corners, (-BOX_DEPTH, rim), box)
    to_photo = scene.camera.homography @ np.linalg.inv(_texels(border, TEXELS_PER_PITCH))
    board = _shadowed(board, mesh, light, border, rng)
    cv2.warpPerspective(board, to_photo, scene.size, bgr, borderMode=cv2.BORDER_TRANSPARENT)
    _draw_rim(bgr, scene.camera, corners, rim, box)
    shown = rasterise(mesh, scene.camera, scene.size)
    covered = shown >= 0
    bgr[covered] = _shade(mesh, scene, light, rng)[shown[covered]]
    _shut_in(bgr, np.append(mesh.quads[:, :, 2].mean(axis=1), 0)[shown], rng)
    tint = np.exp(rng.normal(0, 0.06, 3) + rng.triangular(-0.35, 0.1, 0.3))
    return Picture(_photograph(bgr, tint, rng), shown, mesh, tint)


def rasterise(mesh: Mesh, camera: Camera, size: tuple[int, int]) -> Ints:
    """The index of the nearest quad at each pixel, or -1."""
    towards_eye = camera.eye - mesh.quads.mean(axis=1)
    facing = np.flatnonzero((towards_eye * mesh.normals).sum(axis=1) > 0)
    order = facing[np.argsort(-np.linalg.norm(towards_eye[facing], axis=1))]
    outlines = np.rint(camera.project(mesh.quads[order]) * 2**SUBPIXEL_BITS).astype(np.int32)
    shown = np.full(size[::-1], -1, np.int32)
    for index, outline in zip(order.tolist(), outlines, strict=True):
        cv2.fillConvexPoly(shown, outline, index, cv2.LINE_8, SUBPIXEL_BITS)
    return shown


def _texels(border: int, per_pitch: int) -> Floats:
    """From the lake's surface to the pixels of a picture of the whole cardboard."""
    origin = (border + 0.5) * per_pitch - 0.5
    return np.array([[per_pitch, 0, origin], [0, per_pitch, origin], [0, 0, 1]])


def _table(scene: Scene, rng: np.random.Generator) -> Bgr:
    top = table_top(rng)
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)
    seen = scene.camera.project(np.insert(square * 14, 2, -BOX_DEPTH, axis=1))
    to_photo = cv2.getPerspectiveTransform(square * 140, seen.astype(np.float32))
    tiled = np.tile(top, (3, 3, 1))
    centring = np.array([[1, 0, -500], [0, 1, -500], [0, 0, 1]])
    background = top[0, 0].tolist()
    bgr: Bgr = cv2.warpPerspective(tiled, to_photo @ centring, scene.size, borderValue=background)
    return bgr


def _draw_box(
    bgr: Bgr, camera: Camera, corners: Floats, heights: tuple[float, float], paint: Floats
) -> None:
    for side in range(4):
        ends = corners[[side - 1, side, side, side - 1]]
        wall = camera.project(np.column_stack([ends, np.repeat(heights, 2)]))
        cv2.fillConvexPoly(bgr, wall.astype(np.int32), (paint * (0.6 + 0.1 * side)).tolist())


def _draw_rim(bgr: Bgr, camera: Camera, corners: Floats, rim: float, paint: Floats) -> None:
    _draw_box(bgr, camera, corners, (0, rim), paint)
    edge = camera.project(np.insert(corners, 2, rim, axis=1)).astype(np.int32)
    cv2.polylines(bgr, [edge], True, paint.tolist(), 1 + bgr.shape[1] // 300, cv2.LINE_AA)


def _light(mesh: Mesh, border: int, pitches: tuple[int, int], rng: np.random.Generator) -> _Light:
    heading, slant = rng.uniform(0, 2 * np.pi), np.tan(rng.uniform(0.05, 1.0))
    place = np.array([7 + 60 * slant * np.cos(heading), 7 + 60 * slant * np.sin(heading), 60])
    lamp = Camera(_texels(border, SHADOW_TEXELS_PER_PITCH), place)
    size = (pitches[0] * SHADOW_TEXELS_PER_PITCH, pitches[1] * SHADOW_TEXELS_PER_PITCH)
    heights = np.append(mesh.quads[:, :, 2].mean(axis=1), 0)
    return _Light(lamp, heights[rasterise(mesh, lamp, size)], rng.uniform(0.15, 0.85))


def _shadowed(board: Bgr, mesh: Mesh, light: _Light, border: int, rng: np.random.Generator) -> Bgr:
    lit = cv2.GaussianBlur(np.float32(light.tops <= 0), (0, 0), rng.uniform(0.4, 3))
    overhead = np.zeros(lit.shape, np.float32)
    x, y = ((mesh.quads[:, 0, :2] + border + 0.5) * SHADOW_TEXELS_PER_PITCH).astype(int).T
    overhead[y.clip(0, lit.shape[0] - 1), x.clip(0, lit.shape[1] - 1)] = 1
    sky = np.exp(-rng.uniform(0.5, 4) * cv2.GaussianBlur(overhead, (0, 0), 5))
    shade = (light.ambient * sky + (1 - light.ambient) * lit) ** (1 / GAMMA)
    shade = cv2.resize(cv2.merge([np.uint8(shade * 255)] * 3), board.shape[1::-1])
    shadowed: Bgr = cv2.multiply(board, shade, scale=1 / 255)
    return shadowed


def _shade(mesh: Mesh, scene: Scene, light: _Light, rng: np.random.Generator) -> Bgr:
    """One colour for each quad."""
    centres = mesh.quads.mean(axis=1)
    normals = _unit(mesh.normals + rng.normal(0, scene.moulding.scales, mesh.normals.shape))
    paint = (scene.paints[mesh.owners] / 255) ** GAMMA
    is_marked = rng.random(len(paint)) < scene.moulding.markings
    paint[is_marked] = paint[is_marked] * rng.uniform(0.3, 1.2) + rng.uniform(0, 0.45) ** 2
    paint[mesh.materials == EYE_WHITE] = 0.85
    paint[mesh.materials == PUPIL] *= rng.uniform(0.02, 0.3)
    to_lamp, to_eye = (_unit(end - centres) for end in (light.lamp.eye, scene.camera.eye))
    x, y = np.rint(light.lamp.project(centres)).astype(int).T
    tops = light.tops[y.clip(0, light.tops.shape[0] - 1), x.clip(0, light.tops.shape[1] - 1)]
    lit = np.where(tops < centres[:, 2] + 0.55, 1, rng.uniform(0, 0.6))
    direct = lit * (normals * to_lamp).sum(axis=1).clip(0) * (1 - light.ambient) * 1.25
    openness = 1 - rng.uniform(0.2, 0.75) * np.exp(-centres[:, 2] / 2)
    upward = 0.5 + 0.5 * normals[:, 2:]
    from_lake = np.array([0.55, 0.3, 0.15]) * rng.uniform(0.1, 1.2)
    around = light.ambient * openness[:, None] * (upward + (1 - upward) * from_lake)
    # A window on one side, and the colour that neighbouring pieces throw on each other.
    around *= 1 + rng.uniform(0, 0.6) * (normals @ _unit(rng.normal(size=3)))[:, None]
    bounce = np.sin(centres @ rng.normal(0, 0.8, (3, 3)) + normals @ rng.normal(size=(3, 3)))
    around *= 1 + rng.uniform(0, 0.3) * bounce * (1.1 - upward)
    mirror = (normals * _unit(to_lamp + to_eye)).sum(axis=1).clip(0)
    gloss = rng.uniform(0, 0.8) ** 2 * lit * mirror ** rng.uniform(8, 80)
    sheen = (
        rng.uniform(0, 0.16) ** 2 + rng.uniform(0, 0.12) * (1 - abs((normals * to_eye).sum(1))) ** 4
    )
    linear = paint * (direct[:, None] + around) * rng.uniform(1, 1.5) + (gloss + sheen)[:, None]
    return np.asarray(linear.clip(0, 1) ** (1 / GAMMA) * 255, np.uint8)


def _shut_in(bgr: Bgr, heights: Floats, rng: np.random.Generator) -> None:
    """Darken what lies just behind something nearer: it gets less of the room's light."""
    seen = heights[::2, ::2].astype(np.float32)
    depth = sum((cv2.blur(seen, (reach, reach)) - seen).clip(0, 0.6) for reach in (5, 15))
    light = np.uint8(255 * np.exp(-rng.uniform(0, 0.45) * depth))
    cv2.multiply(bgr, cv2.resize(cv2.merge([light] * 3), bgr.shape[1::-1]), bgr, 1 / 255)


def _unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def _photograph(bgr: Bgr, tint: Floats, rng: np.random.Generator) -> Bgr:
    size = (bgr.shape[1], bgr.shape[0])
    uneven = 1 + rng.uniform(0, 0.12) * clouds(rng, (32, 24), 4)
    gain = np.clip(uneven[..., None] * tint * 128, 0, 255).astype(np.uint8)
    bgr = cv2.multiply(bgr, cv2.resize(gain, size), scale=1 / 128)
    if rng.random() < 0.3:
        glare = np.uint8((clouds(rng, (32, 24), 5) - 0.5).clip(0, 2) * rng.uniform(5, 35))
        bgr = cv2.add(bgr, cv2.resize(cv2.merge([glare] * 3), size))
    bgr = cv2.GaussianBlur(bgr, (0, 0), 0.45 + rng.exponential(0.25))
    sharpening = rng.uniform(0, 0.8) * (rng.random() < 0.5)
    bgr = cv2.addWeighted(bgr, 1 + sharpening, cv2.blur(bgr, (3, 3)), -sharpening, 0)
    grain = rng.standard_normal((120, 160, 3), np.float32) * rng.exponential(3)
    noise = np.tile(grain.astype(np.int8), (size[1] // 120 + 1, size[0] // 160 + 1, 1))
    bgr = cv2.add(bgr, noise[: size[1], : size[0]], dtype=cv2.CV_8U)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 98))]
    decoded: Bgr = cv2.imdecode(cv2.imencode(".jpg", bgr, quality)[1], cv2.IMREAD_COLOR)
    return decoded
