"""Pictures of an answer for people: the photo with its reading, and the result beneath it."""

import textwrap
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from blocksight.answer import Answer
from blocksight.engine.errors import BlocksightError
from blocksight.report import result_line
from blocksight.vision.arrays import Bgr

PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp")
LETTERS_ACROSS = 72
MAX_REMARKS = 4
BACKGROUND, TEXT, FOUL, DOUBT = "#181a20", "#ffffff", "#ff8cff", "#7fffff"


def with_caption(overlay: Bgr, answer: Answer) -> Bgr:
    scores = "    ".join(f"{answer.name_of(c)} {each.score}" for c, each in answer.colours.items())
    remarks = [(foul.message, FOUL) for foul in answer.violations if foul.certain]
    remarks += [(question.message, DOUBT) for question in answer.questions]
    paragraphs = [(result_line(answer), TEXT), (scores, TEXT), *remarks[:MAX_REMARKS]]
    lines = [
        (line, ink) for text, ink in paragraphs for line in textwrap.wrap(text, LETTERS_ACROSS)
    ]
    width = overlay.shape[1]
    step = max(12, round(width / LETTERS_ACROSS * 2.6))
    caption = Image.new("RGB", (width, step * (len(lines) + 1)), BACKGROUND)
    pen, font = ImageDraw.Draw(caption), ImageFont.load_default(step * 0.72)
    for number, (line, ink) in enumerate(lines):
        pen.text((step / 2, step * (number + 0.55)), line, ink, font)
    return np.vstack([overlay, np.asarray(caption)[..., ::-1]])


def save_picture(file: Path, picture: Bgr) -> None:
    """Raises `io-error`."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(cv2.imencode(file.suffix, picture)[1].tobytes())
    except OSError as error:
        raise BlocksightError(
            "io-error",
            f"The picture {file} cannot be saved ({error.strerror}). Choose another place.",
        ) from None
