"""From a file's own RGB primaries (Display P3, Adobe RGB) to sRGB."""

import io
from functools import lru_cache

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats

# Near enough to the tone curve of every common RGB profile.
GAMMA = 2.2
LINEAR_LEVELS = 65535
TO_LINEAR = ((np.arange(256) / 255) ** GAMMA * LINEAR_LEVELS).round().astype(np.uint16)
FROM_LINEAR = (255 * np.linspace(0, 1, LINEAR_LEVELS + 1) ** (1 / GAMMA)).round().astype(np.uint8)


def to_srgb(bgr: Bgr, icc_profile: bytes | None) -> Bgr:
    """Convert by the profile's primaries alone: several times faster than a full ICC transform."""
    matrix = _bgr_matrix(icc_profile) if icc_profile else None
    if matrix is None:
        return bgr
    converted: Bgr = cv2.LUT(cv2.transform(cv2.LUT(bgr, TO_LINEAR), matrix), FROM_LINEAR)
    return converted


@lru_cache(maxsize=8)
def _bgr_matrix(icc_profile: bytes) -> Floats | None:
    """None for sRGB itself, and for a profile that is broken or has no primaries."""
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
    matrix = np.linalg.solve(srgb, own)
    change = np.abs(matrix - np.eye(3)).max()
    return matrix if 0.01 < change < 2 else None
