"""A Block Ness kit from its hole map and from segments that were measured in photos."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, median

from blocksight.engine.blockness import Kit, Piece, PieceSet, default_kit
from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR
from blocksight.engine.blockness.kit import MAX_LEVEL
from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import MAX_COLOURS

# In pitches. One level must clear the bar of the one below, and no bar is thinner than this.
MIN_LEVEL_STEP = 0.28
# From one photo to the next the camera's height, and so every top, is out by up to this share.
MIN_LEVEL_SHARE = 0.09
# A photo gives no scale, and only ratios matter. The holes span about this much of the box.
NOMINAL_LAKE_MM = 230.0


@dataclass(frozen=True)
class Measured:
    """One segment: `length` and `top` are in hole pitches."""

    colour: str
    rgb: tuple[int, int, int]
    length: int
    top: float


def assemble_kit(
    name: str, lake: tuple[str, ...], segments: Sequence[Measured], known: Kit | None = None
) -> Kit:
    """The colours of a `known` kit stay, unless they were measured again. Raises `bad-kit`.

    Colours need not be complete: see `miscounts`.
    """
    measured = {segment.colour for segment in segments}
    segments = [*segments, *(each for each in segments_of(known) if each.colour not in measured)]
    colours = sorted({segment.colour for segment in segments})
    tops = level_tops([segment.top for segment in segments])
    if not segments or len(colours) > MAX_COLOURS or len(tops) > MAX_LEVEL:
        raise BlocksightError(
            "bad-kit", "No set of segments was seen. Stand one colour in the lake for each photo."
        )
    pitch = NOMINAL_LAKE_MM / max(len(lake), len(lake[0]))
    return Kit(
        name=name,
        lake=lake,
        sets={c: _piece_set([s for s in segments if s.colour == c], tops) for c in colours},
        pitch_mm=round(pitch, 2),
        thickness_mm=round(pitch * default_kit().thickness_mm / default_kit().pitch_mm, 2),
        levels_mm=tuple(round(top * pitch, 2) for top in tops),
        calibrated=True,
    )


def segments_of(kit: Kit | None) -> list[Measured]:
    if kit is None:
        return []
    return [
        Measured(colour, own.rgb, piece.length, kit.top_in_pitches(piece.height))
        for colour, own in kit.sets.items()
        for piece in own.pieces
    ]


def miscounts(segments: Sequence[Measured]) -> list[str]:
    """A sentence for each colour that does not have its ten segments."""
    return [
        f"{colour.capitalize()} has {count} segments, not {SEGMENTS_PER_COLOUR}."
        for colour, count in sorted(Counter(segment.colour for segment in segments).items())
        if count != SEGMENTS_PER_COLOUR
    ]


def level_tops(tops: Sequence[float], least_step: float = MIN_LEVEL_STEP) -> list[float]:
    """Merge the two nearest groups of heights until all are a level apart."""
    groups = [[top] for top in sorted(tops)]
    while len(groups) > 1:
        means = [fmean(group) for group in groups]
        room, at = min(
            (high - low - max(least_step, MIN_LEVEL_SHARE * high), n)
            for n, (low, high) in enumerate(pairwise(means))
        )
        if room >= 0:
            break
        groups[at : at + 2] = [groups[at] + groups[at + 1]]
    return [fmean(group) for group in groups]


def nearest_level(top: float, tops: Sequence[float]) -> int:
    return 1 + min(range(len(tops)), key=lambda n: abs(tops[n] - top))


def _piece_set(segments: list[Measured], tops: list[float]) -> PieceSet:
    pieces = sorted(Piece(nearest_level(segment.top, tops), segment.length) for segment in segments)
    red, green, blue = (round(median(each.rgb[n] for each in segments)) for n in range(3))
    lowest = {piece for piece in pieces if piece.height == pieces[0].height}
    return PieceSet((red, green, blue), tuple(pieces), start_known=len(lowest) == 1)
