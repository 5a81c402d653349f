"""The verdict on a record: fouls, each colour's standing, the winners, and what must be asked."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from blocksight.engine.blockness.answers import Answers
from blocksight.engine.blockness.audit import audit
from blocksight.engine.blockness.fouls import SEGMENTS_PER_COLOUR, Rule
from blocksight.engine.blockness.kit import PLAYER_COUNTS
from blocksight.engine.blockness.position import Piece
from blocksight.engine.blockness.record import Doubt, Record
from blocksight.engine.blockness.rules import pieces_left
from blocksight.engine.errors import BlocksightError
from blocksight.engine.log import EntryKind
from blocksight.engine.options import Options
from blocksight.engine.verdict import Question, Side, Verdict, Violation, nobody_can_move, places_by

MAX_QUESTIONS = 2
ANOTHER_VIEW = "Some segments are hidden from here. Film round the box, or add a second photo."


@dataclass(frozen=True)
class Standing:
    """Without a kit `pieces_left` is None, and so is `can_move` until all are placed."""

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


def judge(record: Record, options: Options, answers: Answers | None = None) -> Verdict:
    """Most segments wins, and then the highest head. Raises `bad-option` for an unknown colour."""
    colours, answers = record.position.colours, answers or Answers()
    named = [*(c for side in options.sides or () for c in side), *answers.left_over]
    for colour in filter(None, [*named, answers.highest_head]):
        if colour not in colours:
            raise BlocksightError(
                "bad-option",
                f"{colour[:24]!r} is not on the lake. "
                f"The colours there are: {', '.join(colours) or 'none'}.",
            )
    doubts = [doubt for doubt in record.doubts if not _is_answered(doubt, record, answers)]
    standings = {colour: _standing(record, colour, answers, bool(doubts)) for colour in colours}
    groups = options.sides or [(colour,) for colour in colours]
    sides = tuple(Side(group, sum(standings[c].segments for c in group)) for group in groups)
    places = places_by([(side.score, _head(side, sides, standings, answers)) for side in sides])
    most = [side for side in sides if side.score == max(each.score for each in sides)]
    tied = [colour for side in most for colour in side.colours] if len(most) > 1 else []
    has_everyone = len(colours) >= (record.players or min(PLAYER_COUNTS))
    over = has_everyone and nobody_can_move(each.can_move for each in standings.values())
    winners = [side for side, place in zip(sides, places, strict=True) if place == 1]
    return Verdict(
        violations=tuple(_violations(record)),
        colours=standings,
        sides=sides,
        places=places,
        finished=options.stopped or over,
        questions=tuple(_questions(record, doubts, standings, tied, answers))[:MAX_QUESTIONS],
        reason=_reason(most, winners, standings),
        uncertain=tuple(sorted({hole for doubt in doubts for hole in doubt.holes})),
    )


def _owned(record: Record, colour: str) -> int:
    known = record.kit.sets.get(colour) if record.kit else None
    return len(known.pieces) if known else SEGMENTS_PER_COLOUR


def _is_answered(doubt: Doubt, record: Record, answers: Answers) -> bool:
    counted = {doubt.colour} if doubt.colour else set(record.position.colours)
    return doubt.concerns_count and counted <= answers.left_over.keys()


def _standing(record: Record, colour: str, answers: Answers, has_doubts: bool) -> Standing:
    position, kit, owned = record.position, record.kit, _owned(record, colour)
    seen = segments = len(position.arches_of(colour))
    if colour in answers.left_over:
        if answers.left_over[colour] >= owned:
            raise BlocksightError("bad-option", f"At most {owned - 1} {colour} segments are left.")
        segments = owned - answers.left_over[colour]
    can_move = None if has_doubts or seen != segments else record.now.can_move(colour)
    return Standing(
        segments=segments,
        head_height=position.head_height(colour),
        pieces_left=tuple(pieces_left(position, colour, kit)) if kit and seen == segments else None,
        can_move=can_move,
    )


def _head(
    side: Side, sides: tuple[Side, ...], standings: Mapping[str, Standing], answers: Answers
) -> tuple[bool, int]:
    """What breaks a tie. A side whose head is not known stays in the running."""
    rivals = [colour for each in sides if each.score == side.score for colour in each.colours]
    highest = max(standings[colour].head_height or 0 for colour in rivals)
    own = max(standings[colour].head_height or highest for colour in side.colours)
    return answers.highest_head in side.colours, own


def _reason(most: list[Side], winners: list[Side], standings: Mapping[str, Standing]) -> str:
    if len(most) < 2:
        return ""
    if len(winners) > 1:
        is_known = all(standings[c].head_height for side in winners for c in side.colours)
        heads = "the heads are level too" if is_known else "the highest head decides"
        return f"Tied on {most[0].score}; {heads}"
    colour = max(winners[0].colours, key=lambda each: standings[each].head_height or 0)
    return (
        f"Tied on {most[0].score}; {colour}'s head is {'higher' if len(most) == 2 else 'highest'}"
    )


def _violations(record: Record) -> Iterator[Violation]:
    """Those of the start that still show, and the fouls since; of a file's, only the first."""
    now, option = record.now, record.over_own_end
    shown = audit(now.position, now.rules, option) if record.start.arches else []
    if record.changes and shown:
        at_first = {(each.rule, each.colour) for each in audit(record.start, now.rules, option)}
        shown = [each for each in shown if (each.rule, each.colour) in at_first]
    for violation in shown:
        yield replace(violation, certain=not any(_hangs_on(violation, d) for d in record.doubts))
    number = 0
    for entry in now.entries:
        number += entry.kind is EntryKind.MOVE
        if entry.foul and record.memory is None:
            yield replace(entry.foul, message=f"Move {number}: {entry.foul.message}")
            return
        if entry.foul:
            yield entry.foul


def _hangs_on(violation: Violation, doubt: Doubt) -> bool:
    if violation.rule is Rule.NOT_IN_SET:
        return True  # one level out is enough, and a picture with any doubt is not that exact
    return doubt.colour in (None, violation.colour) or bool({*doubt.holes} & {*violation.cells})


def _questions(
    record: Record,
    doubts: list[Doubt],
    standings: Mapping[str, Standing],
    tied: list[str],
    answers: Answers,
) -> Iterator[Question]:
    """Only what changes the result, and what a player sees at a glance."""
    uncounted = list(dict.fromkeys(doubt.colour for doubt in doubts if doubt.concerns_count))
    if len(uncounted) > MAX_QUESTIONS or any(colour not in standings for colour in uncounted):
        yield Question("second-view", ANOTHER_VIEW)
        return
    for colour in filter(None, uncounted):
        left = _owned(record, colour) - standings[colour].segments
        choices = range(min(_owned(record, colour), max(left + 3, 5)))
        message = f"How many {colour} segments are left beside the board?"
        yield Question("left-over", message, colour, choices=tuple(choices))

    def is_head_unsure(colour: str) -> bool:
        head = record.position.heads.get(colour)
        is_miscounted = standings[colour].segments != len(record.position.arches_of(colour))
        about = (d for d in doubts if d.colour in (None, colour) and not d.concerns_count)
        may_move = any(head in doubt.holes or not doubt.holes for doubt in about)
        return standings[colour].head_height is None or is_miscounted or may_move

    if answers.highest_head not in tied and any(map(is_head_unsure, tied)):
        yield Question("highest-head", "Whose head is highest?", choices=tuple(tied))
