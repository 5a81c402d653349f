"""Exercises in turning, flipping and sliding the pieces, at three grades."""

from collections.abc import Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from blocksight.engine.blokus.bitboard import (
    Bitboard,
    edge_neighbours,
    from_cells,
    singles,
)
from blocksight.engine.blokus.choices import start_of
from blocksight.engine.blokus.moves import Move
from blocksight.engine.blokus.pieces import (
    PIECE_BY_NAME,
    PIECES,
    Piece,
    Shape,
    moved,
    outline,
)
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.rules import Rule, start_in_words, tile_name, why_illegal
from blocksight.engine.levels import Grade, fairness

# The pieces of the sheets that need no board.
SHEET_PIECES = {
    Grade.EASY: ("T4", "U", "V5", "T5", "V3"),
    Grade.MEDIUM: ("L4", "Z4", "W", "Z5", "L5"),
    Grade.HARD: ("F", "N", "P", "Y"),
}
SAME_ROWS, SAME_CHOICES, WAYS_ROWS = 4, 5, 2
# A piece with fewer orientations than this is hardly worth turning.
FEW_ORIENTATIONS = 4


class Pose(NamedTuple):
    """A shape beside a piece as it is first shown."""

    shape: Shape
    how: str | None
    """What makes it of that piece, as a teacher would say; None if it is another piece."""


class Misfit(NamedTuple):
    rule: Rule
    cells: Bitboard
    """The squares of the move that show it."""
    message: str


def ways_to_lie(first: Shape) -> list[Pose]:
    """Each orientation once, by the simplest moves that lead to it."""
    ways: dict[Shape, str] = {}
    for is_flipped, quarters in product((False, True), range(4)):
        words = ["reflection (left to right)"] * is_flipped
        words += [f"rotation of {90 * quarters}° clockwise"] * bool(quarters)
        ways.setdefault(moved(first, is_flipped, quarters), ", then ".join(words) or "as shown")
    return [Pose(*way) for way in ways.items()]


def all_ways(grade: Grade, rng: Random) -> list[list[Pose]]:
    """For "draw all the ways that it can lie": the answers for each of some pieces."""
    return [ways_to_lie(piece.shape) for piece in _sheet_pieces(grade, WAYS_ROWS, rng)]


def same_pieces(grade: Grade, rng: Random) -> list[list[Pose]]:
    """For "which are the same piece?": rows of a piece, and the shapes to compare with it."""
    rows = []
    for piece in _sheet_pieces(grade, SAME_ROWS, rng):
        first, *ways = ways_to_lie(rng.choice(piece.orientations))
        same = rng.sample(ways, rng.randint(1, 3))
        others = [other for other in PIECES if other is not piece and other.size > 2]
        if grade is not Grade.EASY:
            others = [other for other in others if other.size == piece.size]
        shapes = [shape for other in others for shape in other.orientations]
        if grade is Grade.HARD:
            shapes = [shape for shape in shapes if outline(from_cells(shape)) in _nearly(piece)]
        choices = same + [Pose(each, None) for each in rng.sample(shapes, SAME_CHOICES - len(same))]
        rng.shuffle(choices)
        rows.append([first, *choices])
    return rows


def piece_to_place(moves: Sequence[Move], grade: Grade) -> Piece | None:
    """Of the pieces that fit: one that is worth turning, with a fair number of places."""
    places: dict[Piece, list[int]] = {}
    for move in moves:
        assert move.piece is not None
        places.setdefault(move.piece, []).append(outline(move.mask))

    def dullness(piece: Piece) -> tuple[int, float]:
        ways, ways_used = len(piece.orientations), len(set(places[piece]))
        # A piece of 8 ways has to be flipped as well as turned, which an easy exercise spares.
        flaws = (ways_used == 1) + ((ways == 8) == (grade is Grade.EASY))
        return -min(ways, FEW_ORIENTATIONS), flaws / 2 - fairness(len(places[piece]), grade)

    return min(places, key=dullness, default=None)


def misfit(record: Record, move: Move) -> Misfit | None:
    """Why a piece may not lie there, in a child's words; None if it may."""
    colour, placed = move.colour, record.placed
    position, start = placed.crowded(colour), start_of(record, colour)
    if not (foul := why_illegal(position, move, pieces=placed.playable(colour), start=start)):
        return None
    rule, name, cells = Rule(foul.rule), tile_name(colour, record.names), from_cells(foul.cells)
    if rule is Rule.EDGE_CONTACT:
        cells &= edge_neighbours(position.cells_of(colour))
    goal = "the start square" if start else f"a free {start_in_words(record.variant)}"
    messages = {
        Rule.NOT_A_PIECE: "These squares are not one piece.",
        Rule.DUPLICATE_PIECE: f"{name.capitalize()} has played that piece already.",
        Rule.OVERLAP: "It lies on another piece. Use empty squares only.",
        Rule.EDGE_CONTACT: f"It touches another {name} piece along a side. Only corners may touch.",
        Rule.NO_CORNER_CONTACT: f"It must touch another {name} piece, corner to corner.",
        Rule.NO_START_CORNER: f"A first piece must cover {goal}, marked with a ring.",
    }
    return Misfit(rule, cells, messages[rule])


def _sheet_pieces(grade: Grade, count: int, rng: Random) -> list[Piece]:
    return [PIECE_BY_NAME[name] for name in rng.sample(SHEET_PIECES[grade], count)]


def _nearly(piece: Piece) -> set[int]:
    """The outlines that differ from one of the piece's by moving a single square."""
    cells = [from_cells((row + 1, at + 1) for row, at in shape) for shape in piece.orientations]
    rests = [whole ^ square for whole in cells for square in singles(whole)]
    return {outline(rest | new) for rest in rests for new in singles(edge_neighbours(rest) & ~rest)}
