"""The plastic pieces as small quads. Every shape is a tube of changing width along a path."""

from dataclasses import dataclass

import numpy as np

from blocksight.vision.arrays import Floats, Ints
from training.blockness.labels import Part
from training.blockness.layout import Figure, Hoop, Layout

# Quads are drawn far to near, which is right only while each is small.
MAX_QUAD_LENGTH = 0.34
UP = np.array([0.0, 0.0, 1.0])
PLASTIC, EYE_WHITE, PUPIL = range(3)
WAVE_LENGTH = 1.0


@dataclass(frozen=True)
class Moulding:
    """How one set's pieces are shaped. Lengths are in pitches."""

    width: float  # across the arch's plane
    thickness: float  # within it
    squareness: float  # exponent of the cross-section: 2 is round
    bend_run: float  # how far along the bar the bend reaches, at most
    bend_rise: float  # how far down the leg
    circular_bend: bool
    spike_height: float
    spike_spacing: float
    spike_girth: float
    socket_height: float
    socket_girth: float
    is_socket_open: bool  # its hole shows
    collar: float
    ribs: float  # or coils, as a share of the girth
    wave: float  # how far the bar dips between its humps
    taper: float  # how much thicker than at the feet the body is at its top, as a share
    scales: float  # how far the surface's facets are tilted
    markings: float  # the share of the surface that is painted another shade
    figure_size: float
    figure_seed: int


@dataclass(frozen=True, eq=False)
class Mesh:
    """Quads (n, 4, 3) and, for each, its normal, part, piece number, owner and material."""

    quads: Floats
    normals: Floats
    parts: Ints
    pieces: Ints
    owners: Ints
    materials: Ints


Tube = tuple[Floats, Floats, Ints, int]  # quads, normals, parts, material


def random_moulding(rng: np.random.Generator, level_step: float) -> Moulding:
    """A mould that may be thick, flat, humped, coiled, scaled or crested, in any mixture."""

    def sometimes(chance: float, least: float, most: float) -> float:
        return rng.uniform(least, most) * (rng.random() < chance)

    thickness = rng.uniform(0.2, min(0.78, level_step + 0.12))
    width = thickness if rng.random() < 0.4 else rng.uniform(0.18, 0.88)
    kind = rng.random()
    if kind < 0.6:  # only a tight bend lets an arch cover another, so most sets have one
        run = rise = rng.uniform(0.05, 1.0)
    elif kind < 0.68:
        run = rise = rng.uniform(1, 4)
    else:
        run = rng.choice([rng.uniform(0.6, 2), 9, 9])
        rise = rng.choice([rng.uniform(0.3, 1.3), rng.uniform(0.5, 2), 9], p=[0.55, 0.3, 0.15])
    is_crested = rng.random() < 0.3
    return Moulding(
        width=width,
        thickness=thickness,
        squareness=float(rng.choice([1.3, 2, 2, 2, 3, 5, 12])),
        bend_run=run,
        bend_rise=rise,
        circular_bend=bool(kind < 0.68),
        spike_height=sometimes(0.65, 0.06, 0.45),
        spike_spacing=rng.uniform(0.16, 0.3) if is_crested else rng.uniform(0.3, 1.0),
        spike_girth=rng.uniform(0.06, 0.3) if is_crested else rng.uniform(0.15, 0.5),
        socket_height=sometimes(0.75, 0.01, 0.22),
        socket_girth=rng.uniform(0.8, 1.5),
        is_socket_open=bool(rng.random() < 0.6),
        collar=sometimes(0.2, 1.1, 1.45),
        ribs=sometimes(0.2, 0.04, 0.25),
        wave=sometimes(0.15, 0.05, 0.2),
        taper=sometimes(0.2, -0.3, 0.4),
        scales=sometimes(0.45, 0.05, 0.33),
        markings=sometimes(0.2, 0.03, 0.25),
        figure_size=rng.uniform(0.6, 1.75),
        figure_seed=int(rng.integers(2**31)),
    )


def build_mesh(layout: Layout, moulding: Moulding, rng: np.random.Generator) -> Mesh:
    pieces = [(hoop.owner, _hoop_tubes(hoop, moulding)) for hoop in layout.hoops]
    pieces += [(each.hoop.owner, _figure_tubes(each, moulding, rng)) for each in layout.figures]
    tubes = [(*tube, number, owner) for number, (owner, own) in enumerate(pieces) for tube in own]
    if not tubes:
        nothing = np.zeros(0, int)
        return Mesh(np.zeros((0, 4, 3)), np.zeros((0, 3)), nothing, nothing, nothing, nothing)
    quads, normals, parts, materials, numbers, owners = zip(*tubes, strict=True)
    counts = [len(each) for each in parts]
    return Mesh(
        np.concatenate(quads),
        np.concatenate(normals),
        np.concatenate(parts),
        np.repeat(numbers, counts),
        np.repeat(owners, counts),
        np.repeat(materials, counts),
    )


def _tube(
    origin: Floats,
    forward: Floats,
    path: Floats,
    radii: Floats,
    part: int | Ints,
    *,
    squareness: float = 2,
    sides: int = 8,
    material: int = PLASTIC,
) -> Tube:
    """A tube along `path` (n, 2: forward, up), with `radii` (n, 2: in that plane, across it)."""
    tangent = np.gradient(path, axis=0)
    tangent /= np.linalg.norm(tangent, axis=1, keepdims=True) + 1e-9
    centres = origin + path[:, :1] * forward + path[:, 1:] * UP
    outward = -tangent[:, 1:] * forward + tangent[:, :1] * UP
    sideways = np.array([-forward[1], forward[0], 0])
    angles = np.arange(sides + 1) * 2 * np.pi / sides
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    section = np.sign(circle) * abs(circle) ** (2 / squareness)
    rings = (
        centres[:, None]
        + (radii[:, :1] * section[:, 0])[..., None] * outward[:, None]
        + (radii[:, 1:] * section[:, 1])[..., None] * sideways
    )
    quads = np.stack([rings[:-1, :-1], rings[:-1, 1:], rings[1:, 1:], rings[1:, :-1]], axis=2)
    quads = quads.reshape(-1, 4, 3)
    normals = np.cross(quads[:, 2] - quads[:, 0], quads[:, 3] - quads[:, 1])
    normals /= -np.linalg.norm(normals, axis=1, keepdims=True) - 1e-12
    return quads, normals, np.repeat(np.broadcast_to(part, len(path) - 1), sides), material


def _blob(
    origin: Floats, forward: Floats, size: Floats, slope: float, part: int, material: int = PLASTIC
) -> Tube:
    """An ellipsoid with half-axes `size` (length, height, width), its nose raised by `slope`."""
    angles = np.linspace(0, np.pi, 7)
    path = -np.cos(angles)[:, None] * size[0] * np.array([np.cos(slope), np.sin(slope)])
    radii = np.sin(angles)[:, None] * size[1:]
    return _tube(origin, forward, path, radii, part, material=material)


def _spikes(bases: Floats, outward: Floats, forward: Floats, size: Floats, part: int) -> Tube:
    """Pyramids on `bases` (n, 3), of `size` (half length, height, half width)."""
    sideways = np.array([-forward[1], forward[0], 0])
    along = np.cross(sideways, outward) * size[0]
    across = np.broadcast_to(sideways * size[2], along.shape)
    ring = bases[:, None] + np.stack([along, across, -along, -across], axis=1)
    tips = np.repeat((bases + outward * size[1])[:, None], 4, axis=1)
    quads = np.stack([ring, np.roll(ring, -1, axis=1), tips, tips], axis=2).reshape(-1, 4, 3)
    normals = np.cross(quads[:, 1] - quads[:, 0], quads[:, 2] - quads[:, 0])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    return quads, normals, np.full(len(quads), part), PLASTIC


def _bend(hoop: Hoop, moulding: Moulding) -> tuple[float, float]:
    run = min(moulding.bend_run, (len(hoop.spanned()) - 1) / 2)
    rise = min(moulding.bend_rise, hoop.height - moulding.thickness / 2)
    return (min(run, rise),) * 2 if moulding.circular_bend else (run, rise)


def centre_line(hoop: Hoop, moulding: Moulding) -> Floats:
    """Points (along, up) from the first foot to the second."""
    length, top = len(hoop.spanned()) - 1, hoop.height - moulding.thickness / 2
    run, rise = _bend(hoop, moulding)
    turn = np.linspace(0, np.pi / 2, 3 + int(1.6 * max(run, rise) / MAX_QUAD_LENGTH))
    leg = np.linspace(0, top - rise, int(np.ceil((top - rise) / MAX_QUAD_LENGTH)), endpoint=False)
    bar = np.linspace(run, length / 2, 1 + int(np.ceil((length / 2 - run) / MAX_QUAD_LENGTH)))[1:]
    half = np.concatenate(
        [
            np.column_stack([np.zeros_like(leg), leg]),
            np.column_stack([run * (1 - np.cos(turn)), top - rise * (1 - np.sin(turn))]),
            np.column_stack([bar, np.full_like(bar, top)]),
        ]
    )
    dips = np.sin(np.pi * half[:, 0] / WAVE_LENGTH) ** 2
    half[:, 1] -= moulding.wave * dips
    return np.concatenate([half, half[-2::-1] * (-1, 1) + (length, 0)])


def _post(
    foot: Floats, bottom: float, top: float, radius: float, part: int, material: int = PLASTIC
) -> Tube:
    """An upright cylinder with a lid."""
    rings = 2 + int((top - bottom) / MAX_QUAD_LENGTH)
    path = np.column_stack([np.zeros(rings + 1), [*np.linspace(bottom, top, rings), top + 0.01]])
    radii = np.array([(radius, radius)] * rings + [(0, 0)])
    return _tube(foot, np.array([1.0, 0, 0]), path, radii, part, material=material)


def _hoop_tubes(hoop: Hoop, moulding: Moulding) -> list[Tube]:
    feet = np.array([(column, row, 0.0) for row, column in hoop.holes])
    forward = np.sign(feet[1] - feet[0])
    path = centre_line(hoop, moulding)
    steps = abs(np.diff(path, axis=0))
    parts = np.where(
        steps[:, 1] > steps[:, 0], Part.LEG, Part.BAR_ACROSS if forward[0] else Part.BAR_DOWN
    )
    girth = 1 + moulding.ribs * (-1) ** np.arange(len(path))
    girth *= 1 + moulding.taper * (path[:, 1] / hoop.height - 1)
    radii = girth[:, None] * (moulding.thickness / 2, moulding.width / 2)
    tubes = [_tube(feet[0], forward, path, radii, parts, squareness=moulding.squareness)]
    radius = min(0.42, max(0.15, moulding.socket_girth * (moulding.thickness + moulding.width) / 4))
    rise = _bend(hoop, moulding)[1]
    for foot in feet:
        if moulding.collar:
            collar = min(0.46, moulding.collar * max(moulding.thickness, moulding.width) / 2)
            tubes.append(_post(foot, 0, 0.12, collar, Part.LEG))
        if moulding.socket_height:
            top = hoop.height + moulding.socket_height - 0.05
            bottom = max(0.0, hoop.height - rise - moulding.thickness)
            tubes.append(_post(foot, bottom, top - 0.2, radius, Part.LEG))
            tubes.append(_post(foot, top - 0.2, top, radius, Part.TRIM))
            if moulding.is_socket_open:
                tubes.append(_post(foot, top + 0.08, top + 0.09, 0.55 * radius, Part.TRIM, PUPIL))
    if moulding.spike_height:
        tubes += _back_spikes(feet[0], forward, path, moulding)
    return tubes


def _back_spikes(foot: Floats, forward: Floats, path: Floats, moulding: Moulding) -> list[Tube]:
    length = path[-1, 0]
    count = int((length - 0.5) / moulding.spike_spacing)
    if count < 1:
        return []
    along = length / 2 + (np.arange(count) - (count - 1) / 2) * moulding.spike_spacing
    up, ahead = (np.interp(along + shift, path[:, 0], path[:, 1]) for shift in (0, 0.02))
    outward = UP - ((ahead - up) / 0.02)[:, None] * forward
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    bases = foot + along[:, None] * forward + up[:, None] * UP + outward * moulding.thickness * 0.45
    size = np.array(
        [
            np.clip(moulding.spike_spacing / 2, 0.14, 0.24),
            moulding.spike_height,
            moulding.width * moulding.spike_girth,
        ]
    )
    return [_spikes(bases, outward, forward, size, Part.TRIM)]


def _figure_tubes(figure: Figure, moulding: Moulding, rng: np.random.Generator) -> list[Tube]:
    hoop = figure.hoop
    other = hoop.holes[0] if figure.hole == hoop.holes[1] else hoop.holes[1]
    heading = np.arctan2(figure.hole[0] - other[0], figure.hole[1] - other[1])
    if moulding.figure_seed % 2:
        heading = rng.uniform(0, 2 * np.pi)
    forward = np.array([np.cos(heading), np.sin(heading), 0])
    base = np.array([figure.hole[1], figure.hole[0], hoop.height])
    design = np.random.default_rng(moulding.figure_seed + figure.is_head + 2 * hoop.owner)
    part = Part.HEAD if figure.is_head else Part.TAIL
    radius = design.uniform(0.14, 0.28)
    peg = _post(base, -0.2 - 0.8 * _bend(hoop, moulding)[1], 0, radius * 0.9, part)
    shape = _head if figure.is_head else _tail
    return [peg, *shape(base, forward, radius, moulding.figure_size, design)]


def _curl(length: float, start: float, end: float) -> Floats:
    """A path whose lean from upright goes from `start` to `end` radians."""
    lean = np.linspace(start, end, 6)
    steps = np.column_stack([np.sin(lean), np.cos(lean)]) * length / len(lean)
    return np.concatenate([np.zeros((1, 2)), np.cumsum(steps, axis=0)])


def _head(
    base: Floats, forward: Floats, radius: float, size: float, design: np.random.Generator
) -> list[Tube]:
    neck = _curl(size * design.uniform(0.3, 1.4), design.uniform(-0.4, 0.1), design.uniform(0, 0.9))
    skull = size * design.uniform((0.3, 0.22, 0.22), (0.6, 0.44, 0.44))
    centre = base + (neck[-1, 0] + skull[0] * design.uniform(0, 0.6)) * forward + neck[-1, 1] * UP
    tubes = [
        _tube(base, forward, neck, np.full((len(neck), 2), radius), Part.HEAD),
        _blob(centre, forward, skull, design.uniform(-0.4, 0.3), Part.HEAD),
    ]
    if design.random() < 0.6:
        snout = centre + skull[0] * 0.9 * forward - design.uniform(0, 0.12) * UP
        tubes.append(_blob(snout, forward, skull * design.uniform(0.5, 0.8), 0, Part.HEAD))
    sideways = np.array([-forward[1], forward[0], 0]) * skull[2]
    eye, eyes = np.full(3, design.uniform(0.06, 0.12)), design.random()
    for side in (-1, 1):
        socket = centre + 0.7 * side * sideways + 0.65 * skull[1] * UP + 0.3 * skull[0] * forward
        if eyes < 0.7:
            tubes.append(
                _blob(socket, forward, eye, 0, Part.HEAD, EYE_WHITE if eyes < 0.45 else PUPIL)
            )
        if eyes < 0.3:
            pupil = socket + eye[0] * 0.6 * (forward + UP)
            tubes.append(_blob(pupil, forward, eye / 2, 0, Part.HEAD, PUPIL))
    if design.random() < 0.55:
        crown = centre + 0.7 * skull[1] * UP - 0.3 * skull[0] * forward
        spread = sideways * 0.5 if design.random() < 0.6 else forward * 0.16
        horn = np.array([0.1, design.uniform(0.2, 0.45), 0.09])
        horns = np.array([crown + spread, crown - spread])
        tubes.append(_spikes(horns, np.array([UP, UP]), forward, horn, Part.HEAD))
    return tubes


def _tail(
    base: Floats, forward: Floats, radius: float, size: float, design: np.random.Generator
) -> list[Tube]:
    path = _curl(
        size * design.uniform(0.7, 1.7), design.uniform(-0.3, 0.5), design.uniform(-1, 1.7)
    )
    radii = np.linspace((radius * 1.1,) * 2, (design.uniform(0, 0.08),) * 2, len(path))
    tubes = [_tube(base, forward, path, radii, Part.TAIL)]
    tip = base + path[-1, 0] * forward + path[-1, 1] * UP
    slope = np.arctan2(*(path[-1] - path[-2])[::-1])
    ending = design.random()
    if ending < 0.3:
        outward = np.cos(slope) * forward + np.sin(slope) * UP
        barb = np.array([design.uniform(0.1, 0.3), 0.45, design.uniform(0.05, 0.25)])
        tubes.append(_spikes((tip - 0.2 * outward)[None], outward[None], forward, barb, Part.TAIL))
    elif ending < 0.5:
        fin = np.array([0.25, *design.permutation([0.05, design.uniform(0.15, 0.35)])])
        tubes.append(_blob(tip, forward, fin, slope, Part.TAIL))
    return tubes
