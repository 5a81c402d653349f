"""Blokus and Duo behind the `Game` protocol."""

from dataclasses import dataclass
from typing import Any

from blocksight.answer import Advice, Answer
from blocksight.engine.blokus import CLASSIC, DUO, Bitboard, Colour, Move, Position, Variant
from blocksight.engine.blokus.bitboard import to_cells
from blocksight.engine.blokus.hint import suggest
from blocksight.engine.blokus.judge import Table, Verdict, judge, named_sides
from blocksight.engine.blokus.moves import legal_moves
from blocksight.engine.blokus.notation import format_cells
from blocksight.engine.blokus.rules import tile_name
from blocksight.engine.blokus.scoring import single_could_be_last
from blocksight.engine.options import Options
from blocksight.games.blokus_json import read_record_foul, read_table, record_summary
from blocksight.games.blokus_text import describe
from blocksight.games.fields import is_list, read_advice, read_corners
from blocksight.games.protocol import Hint, Json, Placement

_BONUS_REFUSED = "single-not-last"


@dataclass(frozen=True)
class BlokusGame:
    variant: Variant
    title: str

    @property
    def name(self) -> str:
        return self.variant.name

    def empty(self) -> dict[str, Any]:
        return {"game": self.name, "grid": Position.empty(self.variant).rows()}

    def recognises(self, data: Json) -> bool:
        grid = data.get("grid")
        return is_list(grid) and len(grid) == self.variant.size

    def judge(self, data: Json, options: Options) -> Answer:
        table = read_table(data, self.variant)
        verdict = judge(table, options)
        board = {
            "grid": table.position.rows(),
            "stand_ins": [list(cell) for cell in to_cells(table.stand_ins)],
            **record_summary(data),
        }
        # After a record's first illegal move, what the grid shows may only be its consequences.
        first_illegal = read_record_foul(data, self.variant)
        advice = [each for each in read_advice(data) if each.code != _BONUS_REFUSED]
        return Answer(
            game=self.name,
            scoring=options.scoring,
            board=board,
            violations=(first_illegal,) if first_illegal else verdict.violations,
            colours={colour.value: standing for colour, standing in verdict.standings.items()},
            sides=verdict.sides,
            finished=verdict.finished,
            winners=verdict.winners,
            questions=verdict.questions,
            corners=read_corners(data),
            uncertain=to_cells(table.doubtful),
            advice=(*advice, *_refused_bonuses(table, verdict)),
            tile_names=table.names,
            single_last={colour.value: last for colour, last in verdict.single_last.items()},
            stopped=options.stopped,
        )

    def moves(self, data: Json, colour: str) -> list[Placement]:
        table, player = read_table(data, self.variant), self.variant.colour_named(colour)
        moves = legal_moves(_playable(table, player), player, start=_start(table, player))
        return [self._placement(move) for move in reversed(moves)]

    def hint(self, data: Json, colour: str, options: Options) -> Hint | None:
        table, player = read_table(data, self.variant), self.variant.colour_named(colour)
        partners = next((s for s in named_sides(options, self.variant) if player in s), ())
        suggestion = suggest(
            _playable(table, player), player, start=_start(table, player), partners=partners
        )
        if suggestion is None:
            return None
        details = {
            "corners_gained": [list(cell) for cell in to_cells(suggestion.corners_gained)],
            "corners_blocked": [list(cell) for cell in to_cells(suggestion.corners_blocked)],
        }
        message = suggestion.in_words(self.variant, table.names)
        return Hint(self._placement(suggestion.move), message, details)

    def describe(self, answer: Answer) -> list[str]:
        return describe(answer)

    def _placement(self, move: Move) -> Placement:
        assert move.piece is not None
        text = format_cells(move.mask, self.variant.size)
        return Placement(move.colour, text, move.piece.name, move.cells)


def _playable(table: Table, colour: Colour) -> Position:
    """The position with no room under a stand-in whose colour is not known."""
    position = table.position
    other = next(each for each in position.variant.colours if each != colour)
    return position.painted(other, table.stand_ins & ~position.occupied)


def _start(table: Table, colour: Colour) -> Bitboard | None:
    """An empty Duo grid does not show its marks: take them to be e10 and j5."""
    variant = table.position.variant
    unmarked = variant.starts_opposite and not table.position.occupied
    return table.starts.get(colour, variant.diagonals[0] if unmarked else None)


def _refused_bonuses(table: Table, verdict: Verdict) -> list[Advice]:
    return [
        Advice(
            _BONUS_REFUSED,
            f"No bonus for {tile_name(colour, table.names)}'s single square: it counts only when "
            "all 21 pieces are placed and no other piece depends on it.",
        )
        for colour, claimed in verdict.single_last.items()
        if claimed and not single_could_be_last(table.position, colour)
    ]


BLOKUS = BlokusGame(CLASSIC, "Blokus")
BLOKUS_DUO = BlokusGame(DUO, "Blokus Duo")
