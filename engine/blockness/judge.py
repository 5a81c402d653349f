"""The verdict on a record and the players' answers: fouls, standings and winners."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from blocksight.engine.blockness.answers import Answers
from blocksight.engine.blockness.audit import audit
from blocksight.engine.blockness.fouls import Rule
from blocksight.engine.blockness.kit import PLAYER_COUNTS
from blocksight.engine.blockness.questions import questions, uncounted
from blocksight.engine.blockness.record import Doubt, DoubtKind, Record
from blocksight.engine.blockness.rules import pieces_left
from blocksight.engine.blockness.standing import Standing, highest_of, tied_colours
from blocksight.engine.blockness.statements import withdrawals
from blocksight.engine.errors import BlocksightError
from blocksight.engine.log import EntryKind
from blocksight.engine.options import Options
from blocksight.engine.verdict import Advice, Side, Verdict, Violation, nobody_can_move, places_by

# A monster that is drawn with a segment too few or too many breaks these by that alone.
_MISCOUNT_FOULS = (Rule.BROKEN_CHAIN, Rule.MISPLACED_END, Rule.NOT_IN_SET, Rule.WRONG_START)
_HEADS_NOT_AS_DRAWN = Advice(
    "not-as-drawn", "The heads were read otherwise; what you said of them is used."
)


def judge(record: Record, options: Options, answers: Answers | None = None) -> Verdict:
    """Most segments wins, and then the highest head. What the players said outranks the board.

    Raises `bad-option` for a colour or a count that this game cannot have.
    """
    answers = answers or Answers()
    counts = _counts(record, options, answers)
    fouls = tuple(_violations(record, answers, counts))
    groups = options.sides or [(colour,) for colour in counts if counts[colour]]
    sides = tuple(Side(group, sum(counts[colour] for colour in group)) for group in groups)
    tied, open_counts = tied_colours(sides), uncounted(record, answers)
    said = tuple(colour for colour in answers.highest_head if colour in tied)
    doubts = [d for d in record.doubts if _is_open(d, open_counts, bool(said), fouls)]
    standings = {
        colour: _standing(record, colour, count, bool(doubts), colour in open_counts)
        for colour, count in counts.items()
        if count
    }
    advice = [*withdrawals(answers), *_miscounts(record, counts)]
    if said and highest_of({c: standings[c].head_height for c in tied}) not in (said, ()):
        standings |= {colour: replace(standings[colour], head_height=None) for colour in tied}
        advice.append(_HEADS_NOT_AS_DRAWN)
    places = places_by([(side.score, _head(side, sides, standings, said)) for side in sides])
    winners = [side for side, place in zip(sides, places, strict=True) if place == 1]
    has_everyone = len(standings) >= (record.players or min(PLAYER_COUNTS))
    over = has_everyone and nobody_can_move(each.can_move for each in standings.values())
    asked = questions(record, answers, standings, sides, fouls)
    is_open = any(question.kind == "highest-head" for question in asked)
    return Verdict(
        violations=fouls,
        colours=standings,
        sides=sides,
        places=places,
        finished=options.stopped or over,
        questions=asked,
        reason=_reason(winners, tied, standings, said, is_open) if tied else "",
        uncertain=tuple(sorted({hole for doubt in doubts for hole in doubt.holes})),
        advice=tuple(advice),
    )


def _counts(record: Record, options: Options, answers: Answers) -> dict[str, int]:
    """Each colour's segments placed. A colour with none did not play."""
    position = record.position
    colours = sorted({*position.colours, *(answers.left_over if record.is_by_hand else ())})
    counts = {colour: len(position.arches_of(colour)) for colour in colours}
    for colour, left in answers.left_over.items():
        if left > (owned := record.owned(colour)):
            raise BlocksightError("bad-option", f"There are only {owned} {colour} segments.")
        counts[colour] = owned - left
    playing = [colour for colour in colours if counts[colour]]
    unknown = {*answers.left_over, *answers.highest_head}.difference(colours)
    unknown |= {colour for side in options.sides or () for colour in side}.difference(playing)
    if unknown:
        raise BlocksightError(
            "bad-option",
            f"{min(unknown)[:24]!r} is not on the lake. "
            f"The colours there are: {', '.join(playing) or 'none'}.",
        )
    if not position.arches and len(playing) > max(PLAYER_COUNTS):
        raise BlocksightError("bad-option", f"At most {max(PLAYER_COUNTS)} colours play.")
    return counts


def _is_open(
    doubt: Doubt, open_counts: Sequence[str], is_head_said: bool, fouls: Sequence[Violation]
) -> bool:
    if doubt.concerns_count:
        return any(doubt.colour in (None, colour) for colour in open_counts)
    if doubt.kind is DoubtKind.PLACE:
        return not doubt.holes or any(not foul.certain for foul in fouls)
    return not is_head_said


def _standing(
    record: Record, colour: str, segments: int, has_doubts: bool, is_count_open: bool
) -> Standing:
    position, kit = record.position, record.kit
    left, is_drawn = record.owned(colour) - segments, len(position.arches_of(colour)) == segments
    can_move = record.now.can_move(colour) if is_drawn and not has_doubts else None
    return Standing(
        segments=segments,
        left_over=max(left, 0),
        head_height=position.head_height(colour) if is_drawn else None,
        pieces_left=tuple(pieces_left(position, colour, kit)) if kit and is_drawn else None,
        can_move=False if left <= 0 and not is_count_open else can_move,
    )


def _miscounts(record: Record, counts: Mapping[str, int]) -> Iterator[Advice]:
    for colour, count in counts.items():
        if record.position.arches and (drawn := len(record.position.arches_of(colour))) != count:
            said = f"your count of {count} is used" if count else "you said that it did not play"
            yield Advice(
                "not-as-drawn", f"{colour.capitalize()} was read as {drawn} placed; {said}."
            )


def _head(
    side: Side, sides: Sequence[Side], standings: Mapping[str, Standing], said: Sequence[str]
) -> float:
    """What breaks a tie. A side whose head is not known stays in the running."""
    if set(said).intersection(side.colours):
        return float("inf")
    rivals = [colour for each in sides if each.score == side.score for colour in each.colours]
    highest = max(standings[colour].head_height or 0 for colour in rivals)
    return max(standings[colour].head_height or highest for colour in side.colours)


def _reason(
    winners: Sequence[Side],
    tied: Sequence[str],
    standings: Mapping[str, Standing],
    said: Sequence[str],
    is_open: bool,
) -> str:
    highest = said or highest_of({colour: standings[colour].head_height for colour in tied})
    if is_open or not highest:
        heads = "the highest head decides"
    elif winners[1:]:
        heads = "the heads are level too"
    else:
        heads = f"{highest[0]}'s head is {'highest' if tied[2:] else 'higher'}"
    return f"Tied on {winners[0].score}; {heads}"


def _violations(record: Record, answers: Answers, counts: Mapping[str, int]) -> Iterator[Violation]:
    """Those of the start that still show, and the fouls since; of a file's, only the first."""
    now, option = record.now, record.over_own_end
    shown = audit(now.position, now.rules, option) if record.start.arches else []
    if record.changes and shown:
        at_first = {(each.rule, each.colour) for each in audit(record.start, now.rules, option)}
        shown = [each for each in shown if (each.rule, each.colour) in at_first]
    misdrawn = {c for c, count in counts.items() if count != len(now.position.arches_of(c))}
    redrawn = misdrawn | {doubt.colour for doubt in record.doubts if doubt.shown}
    unsure = {hole for a in now.position.arches if a.colour in redrawn for hole in a.footprint}
    for foul in shown:
        is_foul = answers.is_foul(foul)
        if is_foul is None and foul.colour in misdrawn and foul.rule in _MISCOUNT_FOULS:
            is_foul = False
        if is_foul is not False:
            is_doubted = record.has_doubt_of(foul) or unsure.intersection(foul.cells)
            yield replace(foul, certain=is_foul or not is_doubted)
    number = 0
    for entry in now.entries:
        number += entry.kind is EntryKind.MOVE
        if entry.foul and record.memory is None:
            yield replace(entry.foul, message=f"Move {number}: {entry.foul.message}")
            return
        if entry.foul:
            yield entry.foul
