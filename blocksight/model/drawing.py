"""A picture as a few plain shapes, which can become SVG or pixels. Lengths are in cells."""

from dataclasses import dataclass

INK, PAPER, FAINT = "#1b1f27", "#ffffff", "#9aa3b2"
PAINTS = {
    "blue": "#2f6fe4",
    "yellow": "#f4c020",
    "red": "#dc3a3a",
    "green": "#1c8a4c",
    "purple": "#8a4fd3",
    "orange": "#f5872a",
    "black": "#111318",
    "white": "#ffffff",
    "pink": "#f28bc0",
    "brown": "#85582f",
}
_PALE = ("yellow", "orange", "white", "pink")


@dataclass(frozen=True)
class Box:
    """A rounded rectangle about its middle. With a radius of half its side, a disc."""

    x: float
    y: float
    width: float
    height: float
    radius: float
    fill: str
    rim: str = FAINT


@dataclass(frozen=True)
class Label:
    """Text about its middle."""

    x: float
    y: float
    text: str
    size: float
    fill: str = INK


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    shapes: tuple[Box | Label, ...]


def paint_and_ink(colour_name: str) -> tuple[str, str]:
    """A colour's paint, and an ink that shows on it."""
    return PAINTS.get(colour_name, FAINT), INK if colour_name in _PALE else PAPER


def bgr_of(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return blue, green, red
