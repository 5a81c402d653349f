"""Seeded Block Ness sets that the real one might turn out to be, and games played with them."""

import colorsys
import math
from random import Random

from blocksight.engine.blockness import Kit, Move, OverOwnEnd, Piece, PieceSet, Rules, play_out
from blocksight.engine.blockness.kit import NO_HOLE

SEGMENTS_PER_COLOUR = 10
KNOWN_COLOURS = ("orange", "green")
# Ranges of hue (degrees), saturation and value of the plastic that goes by each name.
PLASTICS = {
    "orange": ((20, 34), (0.8, 1.0), (0.88, 1.0)),
    "green": ((85, 145), (0.6, 0.95), (0.5, 0.82)),
    "purple": ((268, 292), (0.45, 0.8), (0.48, 0.75)),
    "black": ((200, 280), (0.0, 0.2), (0.1, 0.2)),
    "yellow": ((50, 58), (0.75, 1.0), (0.9, 1.0)),
    "red": ((-6, 4), (0.8, 0.95), (0.7, 0.9)),
    "pink": ((318, 335), (0.4, 0.7), (0.9, 1.0)),
    "white": ((30, 60), (0.0, 0.06), (0.88, 0.97)),
}
# The box is about 265 mm square, and the holes stop short of its walls.
LAKE_WIDTH_MM = (205.0, 240.0)


def random_kit(rng: Random) -> Kit:
    """A kit with its own lake, colours, pieces and sizes. Each level clears the one below."""
    lake = _random_lake(rng)
    pitch = rng.uniform(*LAKE_WIDTH_MM) / max(len(lake), len(lake[0]))
    thickness = pitch * rng.uniform(0.33, 0.55)
    levels = rng.choice((3, 4, 5, 6, 6))
    lowest = thickness + pitch * rng.uniform(0.3, 0.8)
    step = thickness + pitch * rng.uniform(0.06, 1.5 / levels)
    others = rng.sample([name for name in PLASTICS if name not in KNOWN_COLOURS], 2)
    lengths = range(rng.choice((1, 2, 2, 2)), rng.randint(4, 6) + 1)
    return Kit(
        name="random",
        lake=lake,
        sets={
            name: PieceSet(_random_rgb(rng, name), _random_pieces(rng, levels, lengths))
            for name in (*KNOWN_COLOURS, *others)
        },
        pitch_mm=round(pitch, 2),
        thickness_mm=round(thickness, 2),
        levels_mm=tuple(round(lowest + step * level, 2) for level in range(levels)),
    )


def random_game(rng: Random, kit: Kit, players: int | None = None) -> tuple[Rules, list[Move]]:
    """A finished game that can be built in plastic: no head or tail is left under an arch."""
    rules = Rules(kit, players or rng.choice((2, 3, 4)), OverOwnEnd.IF_MOVED)
    return rules, play_out(rules, rng.sample(kit.colours, rules.players), rng)


def _random_lake(rng: Random) -> tuple[str, ...]:
    """Three nested blobs, from nearly diamond to nearly square, some with a wavy shore."""
    rows = rng.randint(12, 18)
    columns = rows + rng.choice((-2, -1, 0, 0, 0, 1))
    squareness = rng.choice((1.6, 2.0, 2.0, 2.5, 3.0, 4.0, 12.0))
    waviness = rng.choice((0.0, 0.03, 0.06))
    waves = [(n, rng.uniform(0, waviness), rng.uniform(0, math.tau)) for n in (2, 3, 5)]
    inner = rng.uniform(0.62, 0.74)
    shores = {"2": inner, "3": (inner + 1) / 2, "4": 1.0}

    def mark(row: int, column: int) -> str:
        y, x = (2 * row + 1) / rows - 1, (2 * column + 1) / columns - 1
        radius = (abs(x) ** squareness + abs(y) ** squareness) ** (1 / squareness)
        radius *= 1 + sum(size * math.sin(n * math.atan2(y, x) + at) for n, size, at in waves)
        return next((zone for zone, shore in shores.items() if radius <= shore), NO_HOLE)

    marks = [[mark(row, column) for column in range(columns)] for row in range(rows)]
    used = [c for c in range(columns) if any(row[c] != NO_HOLE for row in marks)]
    return tuple("".join(row[c] for c in used) for row in marks if set(row) != {NO_HOLE})


def _random_rgb(rng: Random, name: str) -> tuple[int, int, int]:
    hue, saturation, value = (rng.uniform(*span) for span in PLASTICS[name])
    red, green, blue = colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value)
    return round(255 * red), round(255 * green), round(255 * blue)


def _random_pieces(rng: Random, levels: int, lengths: range) -> tuple[Piece, ...]:
    """A short start segment on level 1, and the rest spread over every level."""
    heights = list(range(2, levels + 1))
    lowest_other = rng.choice((1, 2))
    while len(heights) < SEGMENTS_PER_COLOUR - 1:
        heights.append(rng.randint(lowest_other, levels))
    start = Piece(1, rng.choice((2, 3)))
    return (start, *sorted(Piece(height, rng.choice(lengths)) for height in heights))
