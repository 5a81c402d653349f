"""The plain way to read a board: the largest quadrilateral, then fixed HSV thresholds."""

import cv2
import numpy as np

from blocksight.vision.arrays import Bgr, Floats

SIZE, CELL_PIXELS, LONG_SIDE = 20, 20, 1000
RIM_CELLS = 0.25
MIN_SATURATION = 70
# In OpenCV's half degrees: where each colour's range ends.
HUE_LIMITS = ((12, "R"), (40, "Y"), (97, "G"), (145, "B"), (180, "R"))


def read_baseline(content: bytes) -> list[str] | None:
    full = cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_COLOR)
    if full is None:
        return None
    zoom = LONG_SIDE / max(full.shape)
    picture = cv2.resize(full, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    corners = _largest_quadrilateral(picture)
    if corners is None:
        return None
    square = np.array([[0, 0], [1, 0], [1, 1], [0, 1]]) * (SIZE + 2 * RIM_CELLS) - RIM_CELLS
    warp = cv2.getPerspectiveTransform(corners, (square * CELL_PIXELS).astype(np.float32))
    flat = cv2.warpPerspective(picture, warp, (SIZE * CELL_PIXELS,) * 2)
    middles = flat.reshape(SIZE, CELL_PIXELS, SIZE, CELL_PIXELS, 3)[:, 4:-4, :, 4:-4]
    cells = cv2.cvtColor(np.median(middles, axis=(1, 3)).astype(np.uint8), cv2.COLOR_BGR2HSV)
    return ["".join(_letter(hue, saturation) for hue, saturation, _ in row) for row in cells]


def _largest_quadrilateral(picture: Bgr) -> Floats | None:
    edges = cv2.dilate(cv2.Canny(cv2.GaussianBlur(picture, (5, 5), 0), 40, 120), None)
    contours, _ = cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    hulls = (cv2.convexHull(contour) for contour in contours)
    shapes = (cv2.approxPolyDP(hull, 0.02 * cv2.arcLength(hull, True), True) for hull in hulls)
    best = max((s for s in shapes if len(s) == 4), key=cv2.contourArea, default=None)
    if best is None or cv2.contourArea(best) < (SIZE * 5) ** 2:
        return None
    corners: Floats = best.reshape(4, 2).astype(np.float32)
    return corners if cv2.contourArea(corners, True) > 0 else corners[::-1].copy()


def _letter(hue: int, saturation: int) -> str:
    if saturation < MIN_SATURATION:
        return "."
    return next(letter for limit, letter in HUE_LIMITS if hue < limit)
