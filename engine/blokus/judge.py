"""The verdict on a position: fouls, each colour's standing, winners and open questions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from blocksight.engine.blokus.audit import audit
from blocksight.engine.blokus.bitboard import Bitboard, to_cells
from blocksight.engine.blokus.mobility import could_move, known_pieces
from blocksight.engine.blokus.notation import cells_in_words
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.rules import TileNames, tile_name
from blocksight.engine.blokus.scoring import (
    SINGLE_LAST_BONUS,
    score,
    single_could_be_last,
    squares_remaining,
)
from blocksight.engine.blokus.variant import Colour, Variant
from blocksight.engine.options import ADVANCED, Options, refuse_repeats
from blocksight.engine.verdict import Question, Side, Violation, nobody_can_move


@dataclass(frozen=True)
class Table:
    """A position, and what else is known about it."""

    position: Position
    doubtful: Bitboard = 0
    stand_ins: Bitboard = 0
    """The doubtful cells where something other than a tile lies."""
    names: TileNames = field(default_factory=dict)
    starts: Mapping[Colour, Bitboard] = field(default_factory=dict)
    """Colours known to be in play, with their start squares."""


@dataclass(frozen=True)
class Standing:
    squares: int
    remaining: int
    pieces_left: tuple[str, ...] | None
    """None where touching or repeated shapes hide which pieces were played."""
    can_move: bool | None
    score: int

    def to_dict(self) -> dict[str, Any]:
        return {
            "squares": self.squares,
            "remaining": self.remaining,
            "pieces_left": None if self.pieces_left is None else list(self.pieces_left),
            "can_move": self.can_move,
            "score": self.score,
        }


@dataclass(frozen=True)
class Verdict:
    violations: tuple[Violation, ...]
    standings: Mapping[Colour, Standing]
    sides: tuple[Side, ...]
    finished: bool | None
    winners: tuple[str, ...]
    questions: tuple[Question, ...]
    single_last: Mapping[Colour, bool]
    """The answers given to "was the single square last?", for the colours in play."""


def judge(table: Table, options: Options) -> Verdict:
    """Raises `bad-colour` or `bad-option` if the options do not fit the game."""
    position = table.position
    chosen_sides = named_sides(options, position.variant)
    in_play = _in_play(table, chosen_sides)
    single_last = _single_last_answers(options, position.variant, in_play)
    standings = {
        colour: _standing(table, colour, options.scoring, single_last.get(colour, False))
        for colour in in_play
    }
    sides = tuple(
        Side(side, sum(standings[colour].score for colour in side))
        for side in chosen_sides or [(colour,) for colour in in_play]
    )
    best = max(side.score for side in sides) if position.occupied else None
    unanswered = [c for c in in_play if c not in single_last and any(c in s.colours for s in sides)]
    return Verdict(
        violations=tuple(audit(position, table.doubtful, table.names)),
        standings=standings,
        sides=sides,
        finished=options.stopped or nobody_can_move(each.can_move for each in standings.values()),
        winners=tuple(colour for side in sides if side.score == best for colour in side.colours),
        questions=tuple(_questions(table, unanswered if options.scoring == ADVANCED else [])),
        single_last=single_last,
    )


def named_sides(options: Options, variant: Variant) -> list[tuple[Colour, ...]]:
    sides = [tuple(map(variant.colour_named, side)) for side in options.sides or ()]
    refuse_repeats([colour.value for side in sides for colour in side])
    return sides


def _in_play(table: Table, sides: list[tuple[Colour, ...]]) -> list[Colour]:
    """A colour with no piece on the board is in the box, unless something says otherwise."""
    variant = table.position.variant
    known = {*table.position.colours_on_board, *table.starts, *(c for side in sides for c in side)}
    needs_both = bool(known) and variant.starts_opposite
    return [colour for colour in variant.colours if needs_both or colour in known]


def _single_last_answers(
    options: Options, variant: Variant, in_play: list[Colour]
) -> dict[Colour, bool]:
    answers = dict(options.single_last)
    for_the_rest = answers.pop("*", None)
    named = {variant.colour_named(name): answer for name, answer in answers.items()}
    return {c: answer for c in in_play if (answer := named.get(c, for_the_rest)) is not None}


def _standing(table: Table, colour: Colour, scoring: str, single_last: bool) -> Standing:
    position, start = table.position, table.starts.get(colour)
    left = tuple(piece.name for piece in position.pieces_left(colour))
    return Standing(
        squares=position.cells_of(colour).bit_count(),
        remaining=squares_remaining(position, colour),
        pieces_left=left if known_pieces(position, colour) else None,
        can_move=could_move(position, colour, table.doubtful, table.stand_ins, start),
        score=score(position, colour, scoring, single_last),
    )


def _questions(table: Table, unanswered: list[Colour]) -> Iterator[Question]:
    size = table.position.variant.size
    if paper := table.stand_ins:
        message = (
            f"Something that is not a tile lies on {cells_in_words(paper, size)}. "
            "If it stands in for a lost piece, which colour is it?"
        )
        yield Question("check-cells", message, cells=to_cells(paper))
    if unclear := table.doubtful & ~table.stand_ins:
        message = f"Check {cells_in_words(unclear, size)} against the board: the reading is unsure."
        yield Question("check-cells", message, cells=to_cells(unclear))
    for colour in unanswered:
        if single_could_be_last(table.position, colour):
            message = (
                f"{tile_name(colour, table.names).capitalize()} placed every piece. Was the single "
                f"square the last one? That is worth {SINGLE_LAST_BONUS} more points."
            )
            yield Question("single-last", message, colour)
