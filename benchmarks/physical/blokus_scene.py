"""A Blokus table as Mitsuba geometry. It shares no drawing code with the training renderer.

One unit is a cell. x runs along a row, y up the board, and z off the table.
"""

import colorsys
import math
from random import Random
from typing import Any

import cv2
import numpy as np

from benchmarks.physical.studio import Camera, Node, Points, linear, mesh, mitsuba, plastic
from blocksight.engine.blokus import DUO, PIECES, Position, to_cells

Rings = list[tuple[float, float]]  # half width and height of each square outline, outside in
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], float)
# Hue in degrees, saturation and value.
CLASSIC_DYES = ((225, 0.85, 0.72), (49, 0.92, 0.93), (358, 0.9, 0.8), (155, 0.93, 0.58))
DUO_DYES = (((280, 0.85, 0.5), (28, 0.92, 0.97)), ((0, 0, 0.12), (50, 0.03, 0.97)))


def table_nodes(
    rng: Random, position: Position, *, camouflage: bool, clutter: bool
) -> dict[str, Any]:
    """`camouflage` gives the table the board's own colour."""
    size = position.variant.size
    dyes = rng.choice(DUO_DYES) if position.variant is DUO else CLASSIC_DYES
    is_opaque = dyes is DUO_DYES[1]
    is_silver = position.variant is DUO or rng.random() < 0.45
    grey = np.full(
        3, rng.uniform(140, 175) if is_opaque else rng.uniform(170, 205) if is_silver else 238
    )
    rim, depth = (
        (rng.uniform(0.7, 1.1) if is_silver else rng.uniform(0.2, 0.35)),
        rng.uniform(0.5, 1.2),
    )
    surface = plastic(grey, rng.uniform(0.25, 0.5))
    cloth = (
        plastic(grey, 0.6) if camouflage else plastic(_wood_or_cloth(rng), rng.uniform(0.3, 0.6))
    )
    middle = np.array([[size / 2, size / 2]])
    half = size / 2
    frame = [(half + rim + 0.1, -depth), (half + rim, 0.1), (half + 0.05, 0.1), (half, 0.0)]
    nodes = {
        "table": mesh(
            np.column_stack([SQUARE * 150 + half, np.full(4, -depth)]),
            [[0, 1, 2], [0, 2, 3]],
            cloth,
            uv=SQUARE * 4,
        ),
        "frame": mesh(*_mouldings(frame, middle, lid=False), surface),
        "floor": mesh(*_mouldings(_well(rng), _centres(np.ones((size, size), bool))), surface),
    }
    tile = _tile(rng, embossed=rng.random() < (0.3 if is_silver else 1))
    for colour, dye in zip(position.variant.colours, dyes, strict=True):
        laid = np.zeros((size, size), bool)
        for cell in to_cells(position.cells_of(colour)):
            laid[cell] = True
        parts = [_mouldings(tile, _centres(laid), wobble=rng)] if laid.any() else []
        parts += [_loose_piece(rng, tile, half, rim, depth) for _ in range(5 * clutter)]
        material = _resin(rng, dye, is_opaque)
        nodes |= {f"{colour}{n}": mesh(*part, material) for n, part in enumerate(parts)}
    return nodes


def ceiling_tube(rng: Random, camera: Camera, board_size: int) -> Node:
    """A strip light just where the tiles mirror it into the camera."""
    glint = np.array([rng.uniform(2, board_size - 2), rng.uniform(2, board_size - 2), 0])
    towards = (camera.origin - glint) * (-1, -1, 1)
    place = glint + 150 * towards / np.linalg.norm(towards)
    turn = rng.uniform(0, math.pi)
    pose = (
        mitsuba()
        .ScalarTransform4f()
        .look_at(place.tolist(), glint.tolist(), [math.cos(turn), math.sin(turn), 0.01])
    )
    return {
        "type": "rectangle",
        "to_world": pose.scale([rng.uniform(4, 9), rng.uniform(20, 45), 1]),
        "emitter": {"type": "area", "radiance": {"type": "rgb", "value": rng.uniform(8, 22)}},
    }


def _centres(cells: Any) -> Points:
    rows, columns = np.nonzero(cells)
    return np.column_stack([columns + 0.5, len(cells) - rows - 0.5])


def _well(rng: Random) -> Rings:
    rib = rng.uniform(0.04, 0.09)
    return [(0.5, rib), (0.48, rib), (rng.uniform(0.43, 0.465), 0.0)]


def _tile(rng: Random, embossed: bool) -> Rings:
    top = rng.uniform(0.2, 0.3)
    rings = [(0.49, 0.0), (0.49, top - 0.05), (0.47, top - 0.015), (0.43, top)]
    if embossed:
        inner = rng.uniform(0.25, 0.31)
        rings += [(0.38, top + 0.01), (inner + 0.04, top - 0.005), (inner, top - 0.07)]
    width, height = rings[-1]
    return [*rings, (width / 2, height - rng.uniform(0.004, 0.012))]  # plastic sinks as it cools


def _mouldings(
    rings: Rings, centres: Points, *, lid: bool = True, wobble: Random | None = None
) -> tuple[Points, Any]:
    """One stepped square solid at each centre."""
    outline = np.array([[*(corner * half), height] for half, height in rings for corner in SQUARE])
    faces = [
        triangle
        for ring in range(0, len(outline) - 4, 4)
        for a, b in ((ring + k, ring + (k + 1) % 4) for k in range(4))
        for triangle in ([a, b, b + 4], [a, b + 4, a + 4])
    ]
    last = len(outline) - 4
    faces += [[last, last + 1, last + 2], [last, last + 2, last + 3]] * lid
    vertices = outline + np.pad(centres, ((0, 0), (0, 1)))[:, None]
    if wobble:
        leans = np.array([[wobble.gauss(0, 0.012) for _ in range(2)] for _ in centres])
        vertices[..., 2] += leans @ outline[:, :2].T
    first_vertex = np.arange(len(centres))[:, None, None] * len(outline)
    return vertices.reshape(-1, 3), (np.array(faces) + first_vertex).reshape(-1, 3)


def _loose_piece(
    rng: Random, tile: Rings, half: float, rim: float, depth: float
) -> tuple[Points, Any]:
    cells = np.array(rng.choice(rng.choice(PIECES).orientations), float)
    vertices, faces = _mouldings(tile, cells)
    angle = rng.choice([0, rng.uniform(0, math.tau)])
    flat = (vertices[:, 0] + 1j * vertices[:, 1]) * np.exp(1j * angle)
    gap = rng.choice([0.1, rng.uniform(0, 4)])
    flat += half + rim + gap - flat.real.min() + 1j * rng.uniform(-half, half)
    flat = flat * 1j ** rng.randrange(4) + half * (1 + 1j)
    return np.column_stack([flat.real, flat.imag, vertices[:, 2] - depth]), faces


def _resin(rng: Random, dye: tuple[float, float, float], is_opaque: bool) -> Node:
    """Glossy and part see-through: some light scatters inside, and the rest meets the board."""
    hue, saturation, value = dye
    hue += rng.uniform(-22, 14) if 100 < hue < 180 else rng.uniform(-6, 6)
    rgb = 255 * np.array(
        colorsys.hsv_to_rgb(
            hue % 360 / 360, saturation * rng.uniform(0.85, 1.05), value * rng.uniform(0.85, 1)
        )
    )
    coat = plastic(rgb, rng.uniform(0.03, 0.09))
    if is_opaque:
        return coat
    tint = {"type": "rgb", "value": np.sqrt(linear(rgb)).tolist()}
    clear = {"type": "thindielectric", "specular_transmittance": tint}
    return {"type": "blendbsdf", "weight": rng.uniform(0.15, 0.45), "coat": coat, "clear": clear}


def _wood_or_cloth(rng: Random) -> Points:
    noise = np.random.default_rng(rng.randrange(2**32))
    if rng.random() < 0.6:
        grain = cv2.resize(noise.random((6, 180)), (512, 512), interpolation=cv2.INTER_CUBIC)
        wood = np.array([225, 175, 120]) * rng.uniform(0.4, 1)
        return np.asarray(wood * (0.8 + 0.2 * grain[..., None].clip(0, 1)))
    band = np.arange(512) // rng.choice([8, 16, 32]) % 2
    ink = noise.uniform(30, 220, 3)
    return np.asarray(235 + (ink - 235) * (band[:, None] + band)[..., None] / 2)
