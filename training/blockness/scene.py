"""Everything that is chosen at random for one picture: the set, the camera and the light."""

from dataclasses import dataclass

import numpy as np

from blocksight.vision.arrays import Floats
from blocksight.vision.blockness.locate.camera import Camera
from training.blockness.layout import Layout, random_layout
from training.blockness.mesh import Moulding, random_moulding
from training.blockness.surfaces import hsv

# Ranges of (hue, saturation, value) for each colour that a set may be made in.
PLASTICS = {
    "orange": ((18, 0.75, 0.85), (36, 1, 1)),
    "green": ((80, 0.55, 0.45), (150, 1, 0.9)),
    "purple": ((265, 0.45, 0.4), (300, 0.9, 0.85)),
    "black": ((0, 0, 0.08), (360, 0.2, 0.24)),
    "red": ((-8, 0.75, 0.6), (4, 1, 0.95)),
    "yellow": ((47, 0.7, 0.85), (60, 1, 1)),
    "pink": ((318, 0.35, 0.85), (338, 0.75, 1)),
    "white": ((0, 0, 0.8), (360, 0.1, 1)),
    "blue": ((180, 0.6, 0.6), (235, 1, 1)),
    "brown": ((18, 0.5, 0.3), (32, 0.8, 0.5)),
}
PLASTIC_ODDS = np.array([5, 5, 4, 4, 3, 3, 2, 2, 1.5, 0.5]) / 30


@dataclass(frozen=True, eq=False)
class Scene:
    layout: Layout
    moulding: Moulding
    colours: tuple[str, ...]  # by owner
    paints: Floats  # BGR by owner, 0 to 255
    camera: Camera
    size: tuple[int, int]  # (width, height)
    seed: int  # of the print, the table, the light and the noise


def random_scene(
    seed: int,
    layout: Layout | None = None,
    *,
    colours: tuple[str, ...] | None = None,
    tilt_degrees: float | None = None,
    heading_degrees: float | None = None,
    long_side: int = 960,
    fill: float | None = None,
) -> Scene:
    """A seed and a layout give one set, whatever the camera. Heading 0 is from the last row."""
    rng = np.random.default_rng(seed)
    tangle = random_layout(rng) if layout is None else layout
    moulding = random_moulding(rng, tangle.level_step)
    names = colours or tuple(map(str, rng.choice(list(PLASTICS), 4, replace=False, p=PLASTIC_ODDS)))
    paints = np.array([hsv(*rng.uniform(*PLASTICS[name])) for name in names])
    tilt, heading = rng.triangular(0, 45, 64), rng.uniform(0, 360)
    share = rng.uniform(0.55, 1.0)  # of the picture that the lake fills
    size = (long_side, long_side * 3 // 4)
    camera = _aim(
        tangle,
        size,
        np.radians(tilt if tilt_degrees is None else tilt_degrees),
        np.radians(heading if heading_degrees is None else heading_degrees),
        fill or share,
        rng,
    )
    return Scene(tangle, moulding, names, paints, camera, size, seed)


def _aim(
    layout: Layout,
    size: tuple[int, int],
    tilt: float,
    heading: float,
    fill: float,
    rng: np.random.Generator,
) -> Camera:
    """A camera that has stepped back until the lake and its monsters are in the picture."""
    holes = np.argwhere(layout.zones > 0)[:, ::-1]
    tallest = max((hoop.height for hoop in layout.hoops), default=0) + 0.5
    content = np.concatenate([np.insert(holes * 1.0, 2, z, axis=1) for z in (0, tallest)])
    target = content.mean(axis=0) + rng.normal(0, 0.4, 3)
    back = np.array([np.sin(tilt) * np.sin(heading), np.sin(tilt) * np.cos(heading), np.cos(tilt)])
    level = np.array([np.cos(heading), -np.sin(heading), 0])
    below, roll = np.cross(back, level), rng.normal(0, 0.06)
    right = np.cos(roll) * level + np.sin(roll) * below
    axes = np.array([right, np.cross(back, right), -back])
    focal = np.hypot(*size) * np.exp(rng.uniform(np.log(0.48), np.log(1.3)))
    seen = (content - target) @ axes.T
    reach = np.array(size) / 2 * fill
    distance = (abs(seen[:, :2]) * focal / reach - seen[:, 2:]).max()
    eye = target + back * distance
    lens = np.array([[focal, 0, (size[0] - 1) / 2], [0, focal, (size[1] - 1) / 2], [0, 0, 1]])
    return Camera(lens @ np.column_stack([axes[:, :2], -axes @ eye]), eye)
