"""The plastic of a Block Ness set as triangle meshes: arches, spikes, heads and tails.

Lengths are in hole pitches. A hole (row, column) lies at x = column, y = -row, z = 0.
"""

import math
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from benchmarks.physical.studio import Points
from blocksight.engine.blockness import Arch, Hole, Kit

Solid = tuple[Points, NDArray[np.int64]]
UP = np.array([0.0, 0.0, 1.0])
RING_POINTS = 16
# Bodies that the training renderer cannot make: a string of beads, two rails with rungs between,
# a spring wound round a core, and a web that fills the arch's shoulders.
UNFAMILIAR = ("beaded", "ladder", "spring", "webbed")


@dataclass(frozen=True)
class Mould:
    """The look of one set's pieces."""

    squareness: float  # of the cross-section: 2 is a circle
    shoulder: float  # radius of the bend from leg to bar
    spike: float  # height; 0 for none
    neck: float
    skull: float
    tail: float
    style: str = "plain"
    """Or one of `UNFAMILIAR`."""

    @classmethod
    def random(cls, rng: Random, style: str) -> "Mould":
        return cls(
            squareness=rng.choice((2.0, 2.0, 3.0, 6.0)),
            shoulder=rng.choice((0.3, rng.uniform(0.3, 0.6), rng.uniform(0.6, 1.0))),
            spike=rng.choice((0.0, rng.uniform(0.12, 0.25))),
            neck=rng.uniform(0.6, 1.2),
            skull=rng.uniform(0.3, 0.42),
            tail=rng.uniform(0.8, 1.4),
            style=style,
        )


def place_of(hole: Hole, height: float = 0.0) -> Points:
    return np.array([hole[1], -hole[0], height], np.float64)


def join(solids: list[Solid]) -> Solid:
    starts = np.cumsum([0] + [len(vertices) for vertices, _ in solids])
    faces = [faces + start for (_, faces), start in zip(solids, starts, strict=False)]
    return np.concatenate([vertices for vertices, _ in solids]), np.concatenate(faces)


def skin(rings: Points) -> Solid:
    """The surface through a stack of closed rings (rings x points x 3)."""
    index = np.arange(rings.shape[0] * rings.shape[1]).reshape(rings.shape[:2])
    beside = np.roll(index, -1, axis=1)
    lower = np.stack([index[:-1], beside[:-1], beside[1:]], axis=-1)
    upper = np.stack([index[:-1], beside[1:], index[1:]], axis=-1)
    return rings.reshape(-1, 3), np.concatenate([lower, upper]).reshape(-1, 3)


def tube(path: Points, radii: Points | float, side: Points, squareness: float = 2.0) -> Solid:
    """A closed tube along a flat path; `side` is the unit normal of the path's plane."""
    along = np.gradient(path, axis=0)
    across = np.cross(along / np.linalg.norm(along, axis=1, keepdims=True), side)
    angles = np.linspace(0, math.tau, RING_POINTS, endpoint=False)
    cos, sin = np.cos(angles), np.sin(angles)
    bulge = (np.abs(cos) ** squareness + np.abs(sin) ** squareness) ** (-1 / squareness)
    offsets = (bulge * cos)[:, None] * side + (bulge * sin)[:, None] * across[:, None]
    rings = path[:, None] + np.reshape(radii, (-1, 1, 1)) * offsets
    first, last = (0.99 * path[end] + 0.01 * rings[end] for end in (0, -1))
    return skin(np.concatenate([[first], rings, [last]]))


def spine(arch: Arch, kit: Kit, mould: Mould) -> Points:
    """The arch's centre line from one hole up, over and down to the other, evenly spaced."""
    start, stop = (place_of(hole) for hole in arch.holes)
    bar = kit.top_in_pitches(arch.height) - _radius(kit)
    bend = min(mould.shoulder, 0.49 * arch.length, 0.9 * bar)
    turn = np.linspace(0, math.pi / 2, 9)
    half = np.array(
        [(0, 0), *zip(bend * (1 - np.cos(turn)), bar - bend * (1 - np.sin(turn)), strict=True)]
    )
    outline = np.concatenate([half, (half * (-1, 1) + (arch.length, 0))[::-1]])
    run = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(outline, axis=0), axis=1))])
    steps = np.linspace(0, run[-1], round(run[-1] * 12))
    forward, rise = (np.interp(steps, run, outline[:, axis])[:, None] for axis in (0, 1))
    return np.asarray(start + forward * (stop - start) / arch.length + rise * UP)


def arch_solid(arch: Arch, kit: Kit, mould: Mould) -> Solid:
    radius, top = _radius(kit), kit.top_in_pitches(arch.height)
    start, stop = (place_of(hole) for hole in arch.holes)
    forward = (stop - start) / arch.length
    side = np.cross(UP, forward)
    parts = _body(spine(arch, kit, mould), radius, side, mould)
    for foot in (start, stop):  # a peg below the lake, rising to the socket on top
        post = foot + np.array([-0.5, top - 0.06, top - 0.03, top - 0.02])[:, None] * UP
        parts.append(tube(post, 0.9 * radius * np.array([1, 1, 0.95, 0.7]), side))
    if mould.spike:
        for distance in np.arange(0.75, arch.length - 0.7, 0.5):
            base = start + distance * forward + (top - 0.08) * UP
            cone = np.array([base, base + (mould.spike + 0.08) * UP])
            parts.append(tube(cone, np.array([0.7 * radius, 0.02]), side))
    return join(parts)


def _body(path: Points, radius: float, side: Points, mould: Mould) -> list[Solid]:
    """`path` has twelve points a pitch."""
    if mould.style == "beaded":
        beads = [_ball(centre, 1.2 * radius, side) for centre in path[2::5]]
        return [tube(path, 0.55 * radius, side), *beads]
    if mould.style == "ladder":
        rails = [tube(path + way * 1.2 * radius * side, 0.5 * radius, side) for way in (-1, 1)]
        rungs = (
            np.array([point - 1.2 * radius * side, point + 1.2 * radius * side])
            for point in path[3::5]
        )
        return rails + [tube(rung, 0.5 * radius, np.cross(UP, side)) for rung in rungs]
    if mould.style == "spring":
        along = np.gradient(path, axis=0)
        out = np.cross(along / np.linalg.norm(along, axis=1, keepdims=True), side)
        turns = np.arange(len(path))[:, None] * math.tau / 6
        wound = path + 0.75 * radius * (np.cos(turns) * side + np.sin(turns) * out)
        return [tube(path, 0.6 * radius, side), *(_ball(at, 0.55 * radius, side) for at in wound)]
    body = tube(path, radius, side, mould.squareness)
    if mould.style != "webbed":
        return [body]
    corner = round(12 * (path[:, 2].max() - 0.1))
    braces = (
        np.array([line[max(corner - reach, 0)], line[min(corner + reach, len(path) // 2)]])
        for line in (path, path[::-1])
        for reach in (5, 7, 9)
    )
    return [body, *(tube(brace, 0.45 * radius, side) for brace in braces)]


def head_solids(arch: Arch, hole: Hole, facing: float, kit: Kit, mould: Mould) -> list[Solid]:
    """The neck and skull, the whites of the eyes, and the pupils."""
    forward = np.array([math.cos(facing), math.sin(facing), 0.0])
    side = np.cross(UP, forward)
    base = place_of(hole, kit.top_in_pitches(arch.height) - 0.05)
    t = np.linspace(0, 1, 10)[:, None]
    neck = base + t * mould.neck * UP - 0.12 * np.sin(math.pi * t) * forward
    skull = neck[-1] + 0.12 * forward
    body = [
        tube(neck, _radius(kit), side),
        _ball(skull, mould.skull, forward, stretch=1.15),
        _ball(skull + mould.skull * (0.8 * forward - 0.2 * UP), 0.65 * mould.skull, forward, 1.2),
    ]
    gazes = [0.45 * forward + 0.55 * UP + way * 0.55 * side for way in (-1, 1)]
    whites = [_ball(skull + mould.skull * gaze, 0.09, forward) for gaze in gazes]
    pupils = [_ball(skull + (mould.skull + 0.07) * gaze, 0.045, forward) for gaze in gazes]
    return [join(body), join(whites), join(pupils)]


def tail_solid(arch: Arch, hole: Hole, facing: float, kit: Kit, mould: Mould) -> Solid:
    forward = np.array([math.cos(facing), math.sin(facing), 0.0])
    base = place_of(hole, kit.top_in_pitches(arch.height) - 0.05)
    t = np.linspace(0, 1, 12)[:, None]
    path = base + t * mould.tail * UP + 0.45 * t**2 * forward
    return tube(path, _radius(kit) * (1.1 - t[:, 0] ** 1.5), np.cross(UP, forward))


def _ball(centre: Points, radius: float, forward: Points, stretch: float = 1.0) -> Solid:
    turn = np.linspace(0.1, math.pi - 0.1, 10)
    path = centre - stretch * radius * np.cos(turn)[:, None] * forward
    return tube(path, radius * np.sin(turn), np.cross(UP, forward))


def _radius(kit: Kit) -> float:
    return kit.thickness_mm / kit.pitch_mm / 2
