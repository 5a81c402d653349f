"""The verdict on a table: fouls, each colour's standing, the winners, and what must be asked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from blocksight.engine.blockness.audit import audit
from blocksight.engine.blockness.fouls import Rule
from blocksight.engine.blockness.position import Piece
from blocksight.engine.blockness.records import first_illegal_move
from blocksight.engine.blockness.rules import can_move, pieces_left
from blocksight.engine.blockness.table import Doubt, Table
from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import Options
from blocksight.engine.verdict import Question, Side, Violation, nobody_can_move

SECOND_VIEW = "second-view"


@dataclass(frozen=True)
class Standing:
    """`pieces_left` and `can_move` are None without a kit."""

    segments: int
    head_height: int | None
    pieces_left: tuple[Piece, ...] | None
    can_move: bool | None

    @property
    def score(self) -> int:
        return self.segments

    def to_dict(self) -> dict[str, Any]:
        left = [{"length": p.length, "height": p.height} for p in self.pieces_left or ()]
        return {
            "segments": self.segments,
            "head_height": self.head_height,
            "pieces_left": None if self.pieces_left is None else left,
            "can_move": self.can_move,
            "score": self.score,
        }


@dataclass(frozen=True)
class Verdict:
    violations: tuple[Violation, ...]
    standings: Mapping[str, Standing]
    sides: tuple[Side, ...]
    finished: bool | None
    winners: tuple[str, ...]
    questions: tuple[Question, ...]


def judge(table: Table, options: Options) -> Verdict:
    """Most segments wins, and then the highest head. Raises `bad-option` for unknown sides."""
    standings = {colour: _standing(table, colour) for colour in table.position.colours}
    sides = _sides(standings, options)
    most = max((side.score for side in sides), default=0)
    leaders = [side for side in sides if side.score == most]
    tied = [colour for side in leaders for colour in side.colours] if len(leaders) > 1 else []
    over = nobody_can_move(each.can_move for each in standings.values())
    if len(standings) < (table.players or 0):
        over = False
    return Verdict(
        violations=tuple(_violations(table)),
        standings=standings,
        sides=sides,
        finished=options.stopped or over,
        winners=tuple(c for side in _highest_heads(leaders, standings) for c in side.colours),
        questions=tuple(_questions(table, tied, standings)),
    )


def _standing(table: Table, colour: str) -> Standing:
    position, rules = table.position, table.rules
    return Standing(
        segments=len(position.arches_of(colour)),
        head_height=position.head_height(colour),
        pieces_left=tuple(pieces_left(position, colour, rules.kit)) if rules else None,
        can_move=can_move(position, colour, rules) if rules and not table.doubts else None,
    )


def _sides(standings: Mapping[str, Standing], options: Options) -> tuple[Side, ...]:
    groups = options.sides or [(colour,) for colour in standings]
    for colour in (colour for group in groups for colour in group):
        if colour not in standings:
            raise BlocksightError(
                "bad-option",
                f"The sides name {colour[:24]!r}, which is not on the lake. "
                f"The colours there are: {', '.join(standings) or 'none'}.",
            )
    return tuple(Side(group, sum(standings[c].segments for c in group)) for group in groups)


def _highest_heads(leaders: list[Side], standings: Mapping[str, Standing]) -> list[Side]:
    """A side whose head is not known stays in the running."""
    heads = {side: [standings[colour].head_height for colour in side.colours] for side in leaders}
    highest = max((height or 0 for heights in heads.values() for height in heights), default=0)
    return [side for side, heights in heads.items() if None in heights or highest in heights]


def _violations(table: Table) -> Iterator[Violation]:
    if table.moves is not None:
        if illegal := first_illegal_move(table.moves, table.rules, table.over_own_end):
            message = f"Move {illegal.number}: {illegal.violation.message}"
            yield replace(illegal.violation, message=message)
        return
    for violation in audit(table.position, table.rules, table.over_own_end):
        doubted = any(_hangs_on(violation, doubt) for doubt in table.doubts)
        yield replace(violation, certain=not doubted)


def _hangs_on(violation: Violation, doubt: Doubt) -> bool:
    if violation.rule is Rule.NOT_IN_SET:
        return True  # one level out is enough, and a picture with any doubt is not that exact
    return doubt.colour in (None, violation.colour) or bool({*doubt.holes} & {*violation.cells})


def _may_move_head(doubt: Doubt, colour: str, table: Table) -> bool:
    head = table.position.heads.get(colour)
    is_elsewhere = head and doubt.holes and head not in doubt.holes
    return doubt.colour in (None, colour) and not is_elsewhere


def _questions(
    table: Table, tied: list[str], standings: Mapping[str, Standing]
) -> Iterator[Question]:
    """Heights and heads are asked about only when a tie hangs on them."""
    for doubt in table.doubts:
        if doubt.concerns_count or any(_may_move_head(doubt, c, table) for c in tied):
            yield Question(SECOND_VIEW, doubt.message, doubt.colour, doubt.holes)
    asked = {doubt.colour for doubt in table.doubts}
    for colour in tied:
        if standings[colour].head_height is None and colour not in asked:
            message = f"The highest head breaks the tie, and {colour}'s is not known. Where is it?"
            yield Question(SECOND_VIEW, message, colour)
