"""From a file's own RGB primaries (Display P3, Adobe RGB, BT.2020) to sRGB."""

import io
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats

# The x and y of blue, green and red, by the number that a HEIC's `nclx` tag gives them (H.273).
SRGB, BT_2020, DISPLAY_P3 = 1, 9, 12
PRIMARIES = {
    SRGB: ((0.15, 0.06), (0.3, 0.6), (0.64, 0.33)),
    BT_2020: ((0.131, 0.046), (0.17, 0.797), (0.708, 0.292)),
    DISPLAY_P3: ((0.15, 0.06), (0.265, 0.69), (0.68, 0.32)),
}
D65_XYZ = (0.9505, 1.0, 1.089)
VALUES_AT_ONCE = 200_000  # so that the floats stay in the processor's cache


def to_srgb(bgr: Bgr, info: Mapping[Any, Any]) -> Bgr:
    """In place, by the primaries in Pillow's `info`: far quicker than a full ICC transform."""
    profile, tag = info.get("icc_profile"), info.get("nclx_profile", {}).get("color_primaries")
    matrix = _from_profile(profile) if isinstance(profile, bytes) and profile else _from_tag(tag)
    if matrix is None:
        return bgr
    for rows in np.array_split(bgr, 1 + bgr.size // VALUES_AT_ONCE):
        # A gamma of 2 is near enough to every common tone curve, and a square root is quick.
        linear = cv2.transform(cv2.multiply(rows, rows, dtype=cv2.CV_32F), matrix)
        cv2.threshold(linear, 0, 0, cv2.THRESH_TOZERO, linear)
        cv2.convertScaleAbs(cv2.sqrt(linear, linear), rows)
    return bgr


def _from_tag(number: int | None) -> Floats | None:
    def to_xyz(primaries: int) -> Floats:
        columns = np.array([(x, y, 1 - x - y) for x, y in PRIMARIES[primaries]]).T
        return np.asarray(columns * np.linalg.solve(columns, D65_XYZ))

    return _change(to_xyz(number), to_xyz(SRGB)) if number in PRIMARIES else None


@lru_cache(maxsize=8)
def _from_profile(icc_profile: bytes) -> Floats | None:
    """None for a profile that is broken or has no primaries."""
    from PIL import ImageCms

    try:
        own, srgb = (
            np.array([p.blue_colorant[0], p.green_colorant[0], p.red_colorant[0]]).T  # type: ignore[index]
            for p in (
                ImageCms.ImageCmsProfile(io.BytesIO(icc_profile)).profile,
                ImageCms.createProfile("sRGB"),
            )
        )
    except (OSError, TypeError):
        return None
    return _change(own, srgb)


def _change(own_to_xyz: Floats, srgb_to_xyz: Floats) -> Floats | None:
    """None for sRGB itself, and for nonsense."""
    matrix = np.linalg.solve(srgb_to_xyz, own_to_xyz)
    return matrix if 0.01 < np.abs(matrix - np.eye(3)).max() < 2 else None
