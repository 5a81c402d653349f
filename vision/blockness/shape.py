"""Hypothesised arches, and the pixels that they would cover."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from blocksight.engine.blockness import Hole
from blocksight.vision.arrays import Floats, Ints, Mask
from blocksight.vision.blockness.camera import Camera
from blocksight.vision.blockness.plan import Part

# Exponents of the support function of an arch's cross-section.
ROUND, BOXY = 2.0, 1.25


@dataclass(frozen=True)
class Style:
    """How this set's arches are moulded, in pitches. It is fitted to each photo."""

    thickness: float = 0.42  # within the arch's plane
    width: float = 0.42  # across it
    bend_run: float = 0.45  # how far along the bar the bend reaches, at most
    bend_rise: float = 0.45  # how far down the leg
    section: float = ROUND

    def bends(self, lengths: Floats, heights: Floats) -> tuple[Floats, Floats]:
        run, rise = np.minimum(self.bend_run, lengths / 2), np.minimum(self.bend_rise, heights)
        return (np.minimum(run, rise),) * 2 if self.bend_run == self.bend_rise else (run, rise)


@dataclass(frozen=True, eq=False)
class Spans:
    """Arches without a colour. `feet` is (n, 2, 2): x and y of the first, then of the last foot.
    `tops` are the heights of the bars' upper sides."""

    feet: Ints
    tops: Floats

    def __len__(self) -> int:
        return len(self.tops)

    def __getitem__(self, which: Ints | Mask | slice | list[int]) -> Spans:
        return Spans(self.feet[which], self.tops[which])

    def __add__(self, other: Spans) -> Spans:
        return Spans(np.concatenate([self.feet, other.feet]), np.append(self.tops, other.tops))

    @property
    def runs_down(self) -> Mask:
        return np.asarray(self.feet[:, 0, 0] == self.feet[:, 1, 0])

    @property
    def lengths(self) -> Ints:
        return np.asarray((self.feet[:, 1] - self.feet[:, 0]).sum(axis=1))

    def holes(self, index: int) -> tuple[Hole, Hole]:
        (left, top), (right, bottom) = self.feet[index].tolist()
        return (top, left), (bottom, right)

    def ends(self, *, on_top: bool) -> Floats:
        """The feet or the shoulders, (n, 2, 3)."""
        heights = np.broadcast_to(self.tops[:, None, None] * on_top, (len(self), 2, 1))
        return np.concatenate([self.feet, heights], axis=2)

    def at_heights(self, tops: Floats) -> Spans:
        """Each span at each of `tops`, (k,) or (n, k)."""
        grid = np.broadcast_to(tops, (len(self), tops.shape[-1]))
        return Spans(np.repeat(self.feet, grid.shape[1], axis=0), grid.ravel())

    def centre_lines(self, style: Style) -> Floats:
        """Corner points (n, k, 3) from foot to foot."""
        lengths, heights = self.lengths[:, None], self.tops[:, None] - style.thickness / 2
        run, rise = style.bends(lengths * 1.0, heights)
        reach = max(style.bend_run, style.bend_rise)
        turn = np.linspace(0, np.pi / 2, 2 if reach < 0.35 else 3 if reach < 1.1 else 4)
        along = np.insert(run * (1 - np.cos(turn)), 0, 0, axis=1)
        up = np.insert(heights - rise * (1 - np.sin(turn)), 0, 0, axis=1)
        along, up = np.hstack([along, lengths - along[:, ::-1]]), np.hstack([up, up[:, ::-1]])
        forward = np.sign(self.feet[:, 1:] - self.feet[:, :1])
        return np.dstack([self.feet[:, :1] + along[..., None] * forward, up])

    def bar_heights(self, inward: Floats, style: Style) -> Floats:
        """Of the centre lines, at `inward` (n, k) pitches from a foot. Nearly at a leg at least."""
        lengths, heights = self.lengths[:, None] * 1.0, self.tops[:, None] - style.thickness / 2
        run, rise = style.bends(lengths, heights)
        to_go = 1 - (np.minimum(inward, lengths - inward).clip(0.15, None) / run).clip(0, 1)
        return np.asarray(heights - rise * (1 - np.sqrt(1 - to_go**2)))

    def parts(self, lines: Floats) -> Ints:
        """What the net calls each stretch (n, k - 1) of the centre lines."""
        steps = abs(np.diff(lines, axis=1))
        bars = np.where(self.runs_down, Part.BAR_DOWN, Part.BAR_ACROSS)[:, None]
        return np.where(steps[..., 2] > 1.01 * steps[..., :2].sum(axis=2), Part.LEG, bars)

    def clashes(self, others: Spans, clearance: float) -> Mask:
        """Which pairs (n, m) could not both stand: plastic would have to pass through plastic."""
        low, high = self.feet[:, None, 0], self.feet[:, None, 1]
        other_low, other_high = others.feet[None, :, 0], others.feet[None, :, 1]
        clash = np.ones((len(self), len(others)), bool)
        for axis in (0, 1):
            clash &= (low[..., axis] <= other_high[..., axis]) & (
                other_low[..., axis] <= high[..., axis]
            )
        mine, theirs = np.nonzero(clash)
        gap = self.tops[mine] - others.tops[theirs]
        is_higher = (gap > 0)[:, None, None]
        upper = np.where(is_higher, self.feet[mine], others.feet[theirs])
        lower = np.where(is_higher, others.feet[theirs], self.feet[mine])
        pierces = np.any(((upper >= lower[:, :1]) & (upper <= lower[:, 1:])).all(axis=2), axis=1)
        clash[mine, theirs] = pierces | (abs(gap) < clearance)
        return clash


NO_SPANS = Spans(np.zeros((0, 2, 2), int), np.zeros(0))


@dataclass(frozen=True, eq=False)
class Cover:
    """One entry for each pixel of each span, in the spans' order."""

    spans: Ints
    pixels: Ints  # flat indices
    parts: Ints
    heights: Floats  # of the surface seen there
    off_centre: Floats  # pitches from the centre line


def cover(spans: Spans, style: Style, camera: Camera, size: tuple[int, int]) -> Cover:
    """Draw `spans` through `camera`, whose homography must be a similarity.

    Each straight stretch becomes a flat capsule, as wide as the cross-section is from there.
    """
    lines = spans.centre_lines(style)
    stretches = lines.shape[1] - 1
    drawn = camera.project(lines) @ (1, 1j)
    start, step = drawn[:, :-1].ravel(), np.diff(drawn, axis=1).ravel() + 1e-4
    middle = ((lines[:, :-1] + lines[:, 1:]) / 2).reshape(-1, 3)
    lean = ((middle[:, :2] - camera.eye[:2]) @ (1, 1j)) / (camera.eye[2] - middle[:, 2])
    turn = camera.homography[0, 0] + 1j * camera.homography[1, 0]
    zoom = abs(turn) * camera.eye[2] / (camera.eye[2] - middle[:, 2])
    heading = step / abs(step) / (turn / abs(turn))
    runs_down, parts = np.repeat(spans.runs_down, stretches), spans.parts(lines).ravel()
    half_width = zoom * _reach(heading * 1j, lean, runs_down, style)
    cap = zoom * _reach(heading, lean * (parts != Part.LEG), runs_down, style)

    which, x, y = _pixels_near(start, step, np.maximum(half_width, cap))
    local = (x + 1j * y).astype(np.complex64) - start.astype(np.complex64)[which, None]
    local *= (abs(step) / step).astype(np.complex64)[which, None]
    length = abs(step).astype(np.float32)[which, None]
    beyond = (local.real - local.real.clip(0, length)) / cap.astype(np.float32)[which, None]
    radial = beyond**2 + (local.imag / half_width.astype(np.float32)[which, None]) ** 2
    inside = np.flatnonzero((radial < 1) & (x >= 0) & (x < size[0]) & (y >= 0) & (y < size[1]))
    which = which[inside // x.shape[1]]
    pixels = (y * size[0] + x).ravel()[inside]
    radial, progress = radial.ravel()[inside], (local.real / length).ravel()[inside].clip(0, 1)

    # The ray meets the near side of the plastic, which is higher than its centre line.
    bulge = style.thickness / 2 / np.where(parts == Part.LEG, np.maximum(abs(lean), 0.3), 1.2)
    heights = lines[:, :-1, 2].ravel()[which] + np.diff(lines[..., 2]).ravel()[which] * progress
    owners = which // stretches
    heights = np.minimum(heights + bulge[which] * np.sqrt(1 - radial), spans.tops[owners])
    kept = _frontmost(owners * (size[0] * size[1]) + pixels, heights - 0.3 * radial)
    off_centre = np.sqrt(radial[kept]) * (half_width / abs(turn))[which[kept]]
    return Cover(owners[kept], pixels[kept], parts[which[kept]], heights[kept], off_centre)


def _reach(direction: np.ndarray, lean: np.ndarray, runs_down: Mask, style: Style) -> Floats:
    """How far the cross-section's picture extends in `direction`; both are complex x + iy."""
    along = np.where(runs_down, direction.imag, direction.real)
    across = np.where(runs_down, direction.real, direction.imag)
    up = (direction * lean.conj()).real
    in_plane = np.hypot(along, up) * style.thickness / 2
    power = style.section
    return np.asarray((in_plane**power + abs(across * style.width / 2) ** power) ** (1 / power))


def _pixels_near(start: np.ndarray, step: np.ndarray, radius: Floats) -> tuple[Ints, Ints, Ints]:
    """Short scan lines (m, k) across each stretch, and the stretch (m,) that each belongs to."""
    steep = abs(step.imag) > abs(step.real)
    start, step = (np.where(steep, 1j * each.conj(), each) for each in (start, step))
    first = np.ceil(start.real + np.minimum(step.real, 0) - radius).astype(np.int32)
    counts = np.floor(start.real + np.maximum(step.real, 0) + radius).astype(np.int32) - first + 1
    which = np.repeat(np.arange(len(start)), counts)
    major = np.arange(len(which)) + (first - (np.cumsum(counts) - counts))[which]
    progress = ((major - start.real[which]) / step.real[which]).clip(0, 1)
    half = float((radius * abs(step) / abs(step.real)).mean()) * 1.2 if len(start) else 1.0
    lines = int(2 * half) + 1
    minor = np.rint(start.imag[which] + progress * step.imag[which] - (lines - 1) / 2)
    minors = minor.astype(np.int32)[:, None] + np.arange(lines, dtype=np.int32)
    majors, is_steep = major.astype(np.int32)[:, None], steep[which, None]
    return which, np.where(is_steep, minors, majors), np.where(is_steep, majors, minors)


def _frontmost(groups: Ints, heights: Floats) -> Ints:
    """The index of the highest entry of each group, in the groups' order."""
    index_bits, height_bits = 23, 9
    ranks = ((heights + 1) * 60).astype(np.int64).clip(0, 2**height_bits - 1)
    keys = np.sort((((groups << height_bits) | ranks) << index_bits) | np.arange(len(groups)))
    is_last = np.diff(keys >> (index_bits + height_bits), append=-1) != 0
    return np.asarray(keys[is_last] & (2**index_bits - 1))
