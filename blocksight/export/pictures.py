"""Pictures of a game for people: the clean board, or the photo with its reading and result."""

import textwrap
from typing import TYPE_CHECKING
from xml.sax.saxutils import escape

from PIL import Image, ImageDraw, ImageFont

from blocksight.export.report import result_line
from blocksight.games import display_of
from blocksight.model.drawing import PAPER, Box, Drawing
from blocksight.model.game import Game

if TYPE_CHECKING:
    from blocksight.vision.arrays import Bgr

BOARD_PIXELS = 900
# Drawn larger and shrunk, since Pillow's shapes have hard edges.
OVERSAMPLING = 2
RIM_CELLS = 0.04
LETTERS_ACROSS = 72
MAX_REMARKS = 4
BACKGROUND, TEXT, FOUL, DOUBT = "#181a20", "#ffffff", "#ff8cff", "#7fffff"


def as_image(drawing: Drawing) -> Image.Image:
    scale = OVERSAMPLING * BOARD_PIXELS / max(drawing.width, drawing.height)
    image = Image.new("RGB", (round(drawing.width * scale), round(drawing.height * scale)), PAPER)
    pen, rim = ImageDraw.Draw(image), max(1, round(RIM_CELLS * scale))
    for shape in drawing.shapes:
        x, y = shape.x * scale, shape.y * scale
        if isinstance(shape, Box):
            across, down = shape.width * scale / 2, shape.height * scale / 2
            box = x - across, y - down, x + across, y + down
            pen.rounded_rectangle(box, shape.radius * scale, shape.fill, shape.rim, rim)
        else:
            pen.text(
                (x, y), shape.text, shape.fill, ImageFont.load_default(shape.size * scale), "mm"
            )
    return image.reduce(OVERSAMPLING)


def as_svg(drawing: Drawing, comment: str) -> str:
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" '
        f'viewBox="0 0 {drawing.width:g} {drawing.height:g}" '
        f'font-family="sans-serif" text-anchor="middle" stroke-width="{RIM_CELLS}">',
        f"<!-- {comment} -->",
        f'<rect width="100%" height="100%" fill="{PAPER}"/>',
    ]
    for s in drawing.shapes:
        lines.append(
            f'<rect x="{s.x - s.width / 2:g}" y="{s.y - s.height / 2:g}" width="{s.width:g}" '
            f'height="{s.height:g}" rx="{s.radius:g}" fill="{s.fill}" stroke="{s.rim}"/>'
            if isinstance(s, Box)
            else f'<text x="{s.x:g}" y="{s.y + 0.35 * s.size:g}" font-size="{s.size:g}" '
            f'fill="{s.fill}">{escape(s.text)}</text>'
        )
    return "\n".join([*lines, "</svg>\n"])


def captioned(game: Game, over_photo: "Bgr | None") -> Image.Image:
    """The picture, or else the clean board, with the result and the first few remarks beneath."""
    if over_photo is None:
        picture = as_image(display_of(game.name).drawing(game.record))
    else:
        picture = Image.fromarray(over_photo[..., ::-1])
    verdict = game.verdict
    scores = "    ".join(
        f"{verdict.name_of(c)} {each.score}" for c, each in verdict.colours.items()
    )
    remarks = [(foul.message, FOUL) for foul in verdict.violations if foul.certain]
    remarks += [(question.message, DOUBT) for question in verdict.questions]
    remarks += [(advice.message, TEXT) for advice in verdict.advice]
    paragraphs = [(result_line(verdict), TEXT), (scores, TEXT), *remarks[:MAX_REMARKS]]
    lines = [
        (line, ink) for text, ink in paragraphs for line in textwrap.wrap(text, LETTERS_ACROSS)
    ]
    step = max(12, round(picture.width / LETTERS_ACROSS * 2.6))
    whole = Image.new("RGB", (picture.width, picture.height + step * (len(lines) + 1)), BACKGROUND)
    whole.paste(picture)
    pen, font = ImageDraw.Draw(whole), ImageFont.load_default(step * 0.72)
    for number, (line, ink) in enumerate(lines):
        pen.text((step / 2, picture.height + step * (number + 0.55)), line, ink, font)
    return whole
