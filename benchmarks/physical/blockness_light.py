"""Other light on a finished picture: a lamp's colour that the camera left in, or a hard shadow."""

from random import Random

import numpy as np

from benchmarks.physical.studio import DISPLAY_GAMMA
from blocksight.vision.arrays import Bgr

# What each lamp at its strongest leaves of blue, green and red, in linear light.
LAMPS = {"warm": (0.17, 0.52, 1.0), "cold": (1.0, 0.68, 0.38)}
LIGHTS = ("day", *LAMPS, "shadow")


def relit(bgr: Bgr, light: str, rng: Random) -> Bgr:
    """The picture in one of `LIGHTS`, of a random strength. A shadow's edge crosses its middle."""
    gain = np.ones(3)
    if light in LAMPS:
        gain = np.power(LAMPS[light], rng.uniform(0.7, 1)) * rng.uniform(0.5, 1.1)
    elif light == "shadow":
        y, x = (np.indices(bgr.shape[:2]).T / bgr.shape[:2] - 0.5).T
        heading, softness = rng.uniform(0, 2 * np.pi), rng.uniform(0.005, 0.06)
        beyond = x * np.cos(heading) + y * np.sin(heading) - rng.uniform(-0.08, 0.08)
        shade = (0.5 + beyond / softness).clip(0, 1)[..., None]
        sky = rng.uniform(0.15, 0.35) * np.power((1.2, 1, 0.83), rng.uniform(0, 1.3))
        gain = (1 - shade) * rng.uniform(1, 1.2) + shade * sky
    return np.asarray((bgr * gain ** (1 / DISPLAY_GAMMA)).clip(0, 255).round(), np.uint8)
