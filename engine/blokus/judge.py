"""The verdict on a record: fouls, each colour's standing, winners and open questions."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from blocksight.engine.blokus.audit import audit
from blocksight.engine.blokus.bitboard import Bitboard, regions, to_cells
from blocksight.engine.blokus.mobility import could_move, known_pieces
from blocksight.engine.blokus.notation import cells_in_words
from blocksight.engine.blokus.pieces import SQUARES_PER_COLOUR
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.rules import tile_name
from blocksight.engine.blokus.scoring import (
    ALL_PLACED_BONUS,
    SINGLE_LAST_BONUS,
    score,
    single_could_be_last,
)
from blocksight.engine.blokus.variant import Colour, Variant
from blocksight.engine.options import ADVANCED, Options, refuse_repeats
from blocksight.engine.verdict import (
    Advice,
    Question,
    Side,
    Verdict,
    Violation,
    nobody_can_move,
    places_by,
)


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


def judge(record: Record, options: Options, said: Mapping[str, bool] | None = None) -> Verdict:
    """`said` is whose single square went last. Raises `bad-colour` or `bad-option`."""
    in_play = colours_in_play(record, options)
    single_last = _single_last_answers(said or {}, record.variant, in_play) | record.single_last
    standings = {
        colour.value: _standing(record, colour, options.scoring, single_last.get(colour, False))
        for colour in in_play
    }
    sides = tuple(
        Side(side, sum(standings[colour].score for colour in side))
        for side in sides_in_play(record, options)
    )
    unanswered = [c for c in in_play if c not in single_last and any(c in s.colours for s in sides)]
    return Verdict(
        violations=tuple(_violations(record)),
        colours=standings,
        sides=sides,
        places=places_by([side.score for side in sides]) if record.position.occupied else (),
        finished=options.stopped or nobody_can_move(each.can_move for each in standings.values()),
        questions=tuple(_questions(record, unanswered if options.scoring == ADVANCED else [])),
        uncertain=to_cells(record.doubtful | record.paper),
        advice=tuple(_advice(record, single_last)),
        tile_names=record.names,
        single_last={colour.value: last for colour, last in single_last.items()},
    )


def named_sides(options: Options, variant: Variant) -> list[tuple[Colour, ...]]:
    sides = [tuple(map(variant.colour_named, side)) for side in options.sides or ()]
    refuse_repeats([colour.value for side in sides for colour in side])
    return sides


def colours_in_play(record: Record, options: Options) -> list[Colour]:
    """A colour with no piece is in the box, unless the sides name it and it may yet begin."""
    variant, position = record.variant, record.position
    known = {*position.colours_on_board, *record.starts}
    if options.sides and all(len(regions(cells)) < 2 for cells in position.bitboards):
        known.update(*named_sides(options, variant))
    needs_both = bool(known) and variant.starts_opposite
    return [colour for colour in variant.colours if needs_both or colour in known]


def sides_in_play(record: Record, options: Options) -> list[tuple[Colour, ...]]:
    """As named, less the colours in the box. If that leaves no opponent, or makes the sides
    unequal, each colour plays for itself."""
    in_play, named = colours_in_play(record, options), named_sides(options, record.variant)
    sides = [kept for side in named if (kept := tuple(c for c in side if c in in_play))]
    is_fair = len({*map(len, sides)}) == 1 or all(side in named for side in sides)
    has_opponent = sides and len(sides) >= min(2, len(named))
    return sides if is_fair and has_opponent else [(c,) for c in in_play]


def _violations(record: Record) -> list[Violation]:
    """Those of the start that still show, and each foul since."""
    if record.cited:  # what follows a file's first illegal move may be only its consequences
        return [record.cited.violation]
    shown = audit(record.position, record.doubtful, record.names)
    if not record.batches:
        return shown
    at_first = {(each.rule, each.colour) for each in audit(record.start, record.doubtful)}
    fouls = [step.foul for step in record.now.steps if step.foul]
    return [each for each in shown if (each.rule, each.colour) in at_first] + fouls


def _single_last_answers(
    said: Mapping[str, bool], variant: Variant, in_play: list[Colour]
) -> dict[Colour, bool]:
    answers = dict(said)
    for_the_rest = answers.pop("*", None)
    named = {variant.colour_named(name): answer for name, answer in answers.items()}
    return {c: answer for c in in_play if (answer := named.get(c, for_the_rest)) is not None}


def _standing(record: Record, colour: Colour, scoring: str, single_last: bool) -> Standing:
    position, can_move = record.position, None
    if record.batches:
        in_hand = tuple(record.placed.in_hand(colour))
        can_move = colour not in record.placed.blocked
        is_known = known_pieces(record.start, colour)
    else:
        in_hand, is_known = position.pieces_left(colour), known_pieces(position, colour)
        paper = record.paper & ~position.occupied
        can_move = could_move(position, colour, record.doubtful, paper, record.starts.get(colour))
    squares = position.cells_of(colour).bit_count()
    # A misread or mistyped grid can hold more squares than a set.
    remaining = max(0, SQUARES_PER_COLOUR - squares)
    is_single_last = single_last and _bonus_is_possible(record, colour)
    return Standing(
        squares=squares,
        remaining=remaining,
        pieces_left=tuple(piece.name for piece in in_hand) if is_known else None,
        can_move=can_move,
        score=score(remaining, bool(in_hand), scoring, is_single_last),
    )


def _bonus_is_possible(record: Record, colour: Colour) -> bool:
    return colour in record.single_last or single_could_be_last(record.position, colour)


def _questions(record: Record, unanswered: list[Colour]) -> Iterator[Question]:
    size = record.variant.size
    if paper := record.paper & record.doubtful:
        message = (
            f"Something that is not a tile lies on {cells_in_words(paper, size)}. "
            "If it stands in for a lost piece, which colour is it?"
        )
        yield Question("check-cells", message, cells=to_cells(paper), swing=_swing(record, paper))
    if unclear := record.doubtful & ~record.paper:
        message = f"Check {cells_in_words(unclear, size)} against the board: the reading is unsure."
        yield Question(
            "check-cells", message, cells=to_cells(unclear), swing=_swing(record, unclear)
        )
    for colour in unanswered:
        if single_could_be_last(record.position, colour):
            message = (
                f"{tile_name(colour, record.names).capitalize()} placed every piece. Was the "
                f"single square the last one? That is worth {SINGLE_LAST_BONUS} more points."
            )
            yield Question("single-last", message, colour, swing=SINGLE_LAST_BONUS)


def _swing(record: Record, cells: Bitboard) -> int:
    """Each cell may be another's, and may make or unmake the bonuses of a colour near its end."""
    position, count = record.position, record.doubtful.bit_count()
    near_end = sum(own.bit_count() + count >= SQUARES_PER_COLOUR for own in position.bitboards)
    moved = cells.bit_count() + (cells & position.occupied).bit_count()
    return moved + near_end * (ALL_PLACED_BONUS + SINGLE_LAST_BONUS)


def _advice(record: Record, single_last: Mapping[Colour, bool]) -> Iterator[Advice]:
    for colour in record.variant.colours:
        name = tile_name(colour, record.names)
        for patch in regions(record.paper & record.position.cells_of(colour)):
            where = cells_in_words(patch, record.variant.size)
            yield Advice("stand-in", f"The stand-in at {where} is counted as a {name} piece.")
        if single_last.get(colour) and not _bonus_is_possible(record, colour):
            yield Advice(
                "single-not-last",
                f"No bonus for {name}'s single square: it counts only when all 21 pieces are "
                "placed and no other piece depends on it.",
            )
