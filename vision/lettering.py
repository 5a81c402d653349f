"""Short labels on a photo."""

import cv2

from blocksight.vision.arrays import Bgr, Floats

FONT = cv2.FONT_HERSHEY_SIMPLEX
MIN_HEIGHT_PIXELS = 9


def write_label(picture: Bgr, text: str, middle: Floats, height_pixels: float) -> None:
    """White on a dark patch, so that it shows on any table. It is kept inside the picture."""
    scale = cv2.getFontScaleFromHeight(FONT, round(max(height_pixels, MIN_HEIGHT_PIXELS)), 1)
    (width, height), _ = cv2.getTextSize(text, FONT, scale, 1)
    x = round(min(max(middle[0] - width / 2, 2), picture.shape[1] - width - 2))
    y = round(min(max(middle[1] + height / 2, height + 2), picture.shape[0] - 3))
    cv2.rectangle(picture, (x - 2, y - height - 1), (x + width + 1, y + 3), (20, 20, 20), -1)
    cv2.putText(picture, text, (x, y), FONT, scale, (255, 255, 255), 1, cv2.LINE_AA)
