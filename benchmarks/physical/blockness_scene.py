"""A Block Ness position on a table: the punched, printed lake in its box, and the monsters."""

import colorsys
import math
from dataclasses import dataclass
from itertools import product
from random import Random
from typing import Any

import cv2
import numpy as np

from benchmarks.physical import studio
from benchmarks.physical.blockness_monsters import (
    RING_POINTS,
    Mould,
    Solid,
    arch_solid,
    head_solids,
    join,
    place_of,
    skin,
    tail_solid,
)
from benchmarks.physical.studio import Camera, Points
from blocksight.engine.blockness import End, Kit, Position

PICTURE_SIZE = (1152, 864)
SHORE = 2  # lattice steps of unpunched card round the holes
TEXELS_PER_PITCH = 32
BOX_DEPTH_MM = 55.0
CARD_MM = 2.0


@dataclass(frozen=True)
class Table:
    """A loaded scene. The same seed and kit give the same set, table and light."""

    kit: Kit
    mould: Mould
    position: Position
    scene: Any

    def camera(self, rng: Random, tilt: float, azimuth: float) -> Camera:
        """A hand-held view that keeps every hole and head in the picture, but may cut the box."""
        card = _card_ring(self.kit, 0.0, inset=rng.uniform(1.0, 3.0))
        x, y, _ = card.mean(axis=0)
        target = (x + rng.uniform(-0.6, 0.6), y + rng.uniform(-0.6, 0.6), 0.0)
        close = Camera(
            target, float(np.ptp(card)) / 2, tilt, azimuth, rng.uniform(48, 68), PICTURE_SIZE
        )
        reach = self.kit.top_in_pitches(len(self.kit.levels_mm)) + 1.5
        lake = np.array([place_of(hole, z) for hole in self.kit.holes for z in (-1.0, reach)])
        return close.framing(np.concatenate([card, lake]), rng.uniform(0.88, 1.0))


def lay_table(seed: int, kit: Kit, position: Position, style: str = "plain") -> Table:
    rng = Random(seed)
    mould = Mould.random(rng, style)
    card = _card_ring(kit, 0.0)
    nodes = {
        "lake": _lake(rng, kit),
        "box": _box(rng, kit),
        "table": _table_top(rng, kit),
        **({"tray": _tray(rng, kit)} if rng.random() < 0.4 else {}),
        **studio.room_light(rng, card.mean(axis=0).tolist(), max(kit.shape) + 2 * SHORE),
        **_monsters(rng, kit, mould, position),
    }
    return Table(kit, mould, position, studio.load_scene(nodes))


def _monsters(rng: Random, kit: Kit, mould: Mould, position: Position) -> dict[str, Any]:
    roughness = rng.uniform(0.08, 0.35)
    parts: dict[tuple[int, int, int], list[Solid]] = {}
    for colour in position.colours:
        body = parts.setdefault(kit.sets[colour].rgb, [])
        body += [arch_solid(arch, kit, mould) for arch in position.arches_of(colour)]
        for end, hole in position.ends_of(colour).items():
            arch = position.arch_at(hole, colour)
            assert arch is not None
            x, y, _ = place_of(hole) - place_of(arch.other_foot(hole))
            facing = math.atan2(y, x) + rng.gauss(0, 0.5)
            if end is End.TAIL:
                body.append(tail_solid(arch, hole, facing, kit, mould))
                continue
            skull, whites, pupils = head_solids(arch, hole, facing, kit, mould)
            body.append(skull)
            parts.setdefault((240, 240, 240), []).append(whites)
            parts.setdefault((12, 12, 12), []).append(pupils)
    return {
        f"plastic{n}": studio.mesh(*join(solids), studio.plastic(rgb, roughness), smooth=True)
        for n, (rgb, solids) in enumerate(parts.items())
    }


def _lake(rng: Random, kit: Kit) -> Any:
    """One square of card for each lattice point, punched right through where the kit has a hole."""
    radius = kit.thickness_mm / kit.pitch_mm / 2 * rng.uniform(1.0, 1.25)
    angles = np.linspace(0, math.tau, RING_POINTS, endpoint=False)
    circle = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
    square = 0.5 * circle / np.abs(circle).max(axis=1, keepdims=True)
    punched = np.array([square, radius * circle, radius * circle - (0, 0, CARD_MM / kit.pitch_mm)])
    whole = np.array([square, 1e-4 * circle])
    rows, columns = kit.shape
    points = product(range(-SHORE, rows + SHORE), range(-SHORE, columns + SHORE))
    vertices, faces = join(
        [skin((punched if point in kit.holes else whole) + place_of(point)) for point in points]
    )
    uv = (vertices[:, :2] * (1, -1) + SHORE + 0.5) / (columns + 2 * SHORE, rows + 2 * SHORE)
    print_ = studio.plastic(_lake_art(rng, kit), rng.uniform(0.25, 0.5))
    return studio.mesh(vertices, faces, print_, uv=uv)


def _lake_art(rng: Random, kit: Kit) -> Points:
    """Three shades of water with ripples, inside a shore strewn with rocks and bushes (RGB)."""
    shape = (kit.shape[0] + 2 * SHORE, kit.shape[1] + 2 * SHORE)
    height, width = (side * TEXELS_PER_PITCH for side in shape)
    art = np.empty((height, width, 3), np.uint8)
    art[:] = _rgb(rng.uniform(40, 130), rng.uniform(0.3, 0.6), rng.uniform(0.45, 0.75))
    for _ in range(rng.randint(60, 250)):
        paint = _rgb(rng.uniform(25, 150), rng.uniform(0.05, 0.7), rng.uniform(0.3, 0.8))
        axes = (rng.randint(4, 22), rng.randint(4, 14))
        centre = (rng.randrange(width), rng.randrange(height))
        cv2.ellipse(art, centre, axes, rng.uniform(0, 180), 0, 360, paint, -1, cv2.LINE_AA)
    hue, darkest, step = rng.uniform(192, 218), rng.uniform(0.42, 0.6), rng.uniform(0.1, 0.17)
    for players in (4, 3, 2):
        zone = np.zeros(shape, np.float32)
        for row, column in kit.zone(players):
            zone[row + SHORE, column + SHORE] = 1
        spread = cv2.GaussianBlur(cv2.resize(zone, (width, height)), (0, 0), TEXELS_PER_PITCH / 4)
        rank = players - 2
        water = _rgb(hue - 5 * rank, 0.85 - 0.13 * rank, darkest + step * rank)
        art[spread > (0.1 if players == 4 else 0.45)] = water
    ripples = art.copy()
    for _ in range(rng.randint(20, 160)):
        centre, axes = (rng.randrange(width), rng.randrange(height)), (rng.randint(10, 45), 8)
        cv2.ellipse(ripples, centre, axes, 0, 20, 160, (215, 235, 245), 2, cv2.LINE_AA)
    return np.asarray(cv2.addWeighted(art, 0.7, ripples, 0.3, 0), np.float64)


def _box(rng: Random, kit: Kit) -> Any:
    rim, floor = rng.uniform(0.05, 0.5), -BOX_DEPTH_MM / kit.pitch_mm
    walls = [(floor, 0.0), (rim, 0.0), (rim, -0.15), (floor, -0.15)]
    rings = np.array([_card_ring(kit, height, inset) for height, inset in walls])
    paint = _rgb(rng.uniform(140, 240), rng.uniform(0.3, 0.8), rng.uniform(0.3, 0.7))
    return studio.mesh(*skin(rings), studio.plastic(paint, 0.3))


def _tray(rng: Random, kit: Kit) -> Any:
    """A pale insert just under the card, which shows through the holes."""
    paint = _rgb(rng.uniform(0, 360), rng.uniform(0, 0.25), rng.uniform(0.8, 1))
    vertices = _card_ring(kit, -1.05 * CARD_MM / kit.pitch_mm, inset=0.2)
    return studio.mesh(vertices, [(0, 1, 2), (0, 2, 3)], studio.plastic(paint, 0.5))


def _table_top(rng: Random, kit: Kit) -> Any:
    """Wood grain or woven cloth."""
    noise = np.random.default_rng(rng.getrandbits(32))
    wooden = rng.random() < 0.6
    grain = noise.normal(1, 0.12, (300, 10) if wooden else (400, 400))
    base = (
        _rgb(rng.uniform(20, 40), rng.uniform(0.3, 0.65), rng.uniform(0.35, 0.85))
        if wooden
        else _rgb(rng.uniform(0, 360), rng.uniform(0.0, 0.45), rng.uniform(0.3, 0.85))
    )
    texture = np.clip(cv2.resize(grain, (600, 600))[..., None] * base, 0, 255)
    vertices = _card_ring(kit, -BOX_DEPTH_MM / kit.pitch_mm, inset=-2.0 * max(kit.shape))
    uv = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float64)
    return studio.mesh(vertices, [(0, 1, 2), (0, 2, 3)], studio.plastic(texture, 0.35), uv=uv)


def _card_ring(kit: Kit, height: float, inset: float = 0.0) -> Points:
    near = inset - SHORE - 0.5
    bottom, right = (side - 1 - near for side in kit.shape)
    corners = ((near, near), (right, near), (right, bottom), (near, bottom))
    return np.array([(x, -y, height) for x, y in corners])


def _rgb(hue: float, saturation: float, value: float) -> tuple[int, ...]:
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb(hue / 360, saturation, value))
