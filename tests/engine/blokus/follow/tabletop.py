"""A table without a camera: pieces go down and come up, and the rules see them perfectly."""

from dataclasses import replace

from benchmarks.live_scoring import calls_of
from blocksight.engine.blokus import CLASSIC, Colour, Move
from blocksight.engine.blokus.bitboard import singles
from blocksight.engine.blokus.corrections import corrected
from blocksight.engine.blokus.follow.cell_odds import CellOdds
from blocksight.engine.blokus.follow.explain import explain
from blocksight.engine.blokus.judge import judge
from blocksight.engine.blokus.log import entries_of
from blocksight.engine.blokus.notation import parse_cells
from blocksight.engine.blokus.record import Record
from blocksight.engine.options import Options
from blocksight.referee.events import changes
from training.blokus.playout import position_after

BLUE, YELLOW, RED, GREEN = Colour


def piece(colour, cells):
    return Move(colour, parse_cells(cells, CLASSIC))


# Two rounds, seated clockwise from the top left.
OPENING = [
    piece(BLUE, "a20 b20 c20"),
    piece(YELLOW, "t20 s20 r20"),
    piece(RED, "t1 s1 r1"),
    piece(GREEN, "a1 b1 c1"),
    piece(BLUE, "d19 e19 f19 g19"),
    piece(YELLOW, "q19 p19 o19 n19"),
    piece(RED, "q2 p2 o2 n2"),
    piece(GREEN, "d2 e2 f2 g2"),
]
THIRD_ROUND = [
    piece(BLUE, "h18 h17 h16 h15 h14"),
    piece(YELLOW, "m18 m17 m16 m15 m14"),
    piece(RED, "m3 m4 m5 m6 m7"),
    piece(GREEN, "h3 h4 h5 h6 h7"),
]


def move_call(move):
    return "move", *move, None


def takeback_call(move):
    return "takeback", *move, None


def foul_call(move, rule):
    return "foul", *move, rule


class Tabletop:
    def __init__(self, joined=(), played=(), variant=CLASSIC):
        self.pieces, self.variant = list(joined), variant
        self.record = Record(self.position, is_followed=True)
        for move in played:
            assert self.lay(move) == [move_call(move)]

    @property
    def position(self):
        return position_after(self.pieces, self.variant)

    @property
    def is_finished(self):
        return judge(self.record, Options()).finished

    def lay(self, *moves, **flaws):
        self.pieces += moves
        return self.look(**flaws)

    def lift(self, *moves, then=(), **flaws):
        self.pieces = [each for each in self.pieces if each not in moves]
        return self.lay(*then, **flaws)

    def look(self, odds=(), hand=0, paper=0):
        """`odds` are (cells of a colour, log-odds) that replace the perfect reading."""
        seen = {c: dict(each) for c, each in CellOdds.of(self.position).odds.items()}
        for (colour, cells), value in [*odds, *((Move(c, hand | paper), -1) for c in seen)]:
            seen[colour] |= dict.fromkeys(singles(cells), value)
        evidence = replace(CellOdds(seen), hand=hand, paper=paper)
        return self._become(explain(self.record, evidence))

    def correct(self, pieces):
        return self._become(corrected(self.record, Record(position_after(pieces, self.variant))))

    def _become(self, record):
        before, self.record = self.record, record
        self.events = list(changes(entries_of(before), entries_of(record)))
        return calls_of(self.events)
