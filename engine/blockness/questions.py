"""What to ask the players: only what could change the result, and what they see at a glance."""

from collections.abc import Iterator, Mapping, Sequence

from blocksight.engine.blockness.answers import Answers
from blocksight.engine.blockness.record import Doubt, Record
from blocksight.engine.blockness.standing import Standing, tied_colours
from blocksight.engine.verdict import Question, Side, Violation

MAX_QUESTIONS = 2
# The furthest that a doubtful count of a whole monster has been seen to be out.
MAX_MISCOUNT = 2
# A monster no longer than this may be part of another, read as a colour of its own.
SHORT_MONSTER = 5
ANOTHER_VIEW = "Some segments are hidden from here. Film round the box, or add a second photo."


def uncounted(record: Record, answers: Answers) -> list[str]:
    """The colours whose count is in doubt, and that the players have not given."""
    doubted = [doubt.colour for doubt in record.doubts if doubt.concerns_count]
    if not record.memory:  # at a live table it is play that outdates a count
        doubted += answers.withdrawn_counts
    colours = record.position.colours
    asked = colours if None in doubted else dict.fromkeys(filter(None, doubted))
    return [colour for colour in asked if colour in colours and colour not in answers.left_over]


def are_heads_open(record: Record, answers: Answers, tied: Mapping[str, Standing]) -> bool:
    """Whether a tie has yet to be broken by a look at the real heads."""
    if not tied or tied.keys() & set(answers.highest_head):
        return False
    if any(standing.head_height is None for standing in tied.values()):
        return True

    def may_move_a_head(doubt: Doubt) -> bool:
        heads = {record.position.heads[c] for c in tied if doubt.colour in (None, c)}
        return not doubt.concerns_count and bool(heads & {*doubt.holes} if doubt.holes else heads)

    # A reader looks closely only at the heads of the tie that it found itself.
    is_recounted = any(doubt.shown for doubt in record.doubts) or any(
        record.owned(colour) - left != len(record.position.arches_of(colour))
        for colour, left in answers.left_over.items()
    )
    is_unchecked = is_recounted or record.is_corrected or bool(answers.withdrawn_head)
    return (is_unchecked and not record.is_by_hand) or any(map(may_move_a_head, record.doubts))


def questions(
    record: Record,
    answers: Answers,
    standings: Mapping[str, Standing],
    sides: Sequence[Side],
    fouls: Sequence[Violation],
) -> tuple[Question, ...]:
    """The first few, in the order in which to answer them."""
    asked, tied = list(_counts(record, answers, standings, sides)), tied_colours(sides)
    if are_heads_open(record, answers, {colour: standings[colour] for colour in tied}):
        asked.append(Question("highest-head", "Whose head is highest?", choices=tied))
    for foul in fouls:
        if not foul.certain:
            message = f"Is {foul.colour}'s possible foul on the real board too?"
            asked.append(Question("foul", message, foul.colour, foul.cells, swing=0))
    return tuple(asked[:MAX_QUESTIONS])


def _counts(
    record: Record, answers: Answers, standings: Mapping[str, Standing], sides: Sequence[Side]
) -> Iterator[Question]:
    colours = uncounted(record, answers)

    causes = [d.message for d in record.doubts if d.concerns_count and not d.colour]
    if len(colours) > MAX_QUESTIONS or (causes and (colours or not standings)):
        yield Question("second-view", causes[0] if causes else ANOTHER_VIEW)
    for colour in colours:
        left, owned = standings[colour].left_over, record.owned(colour)
        is_short = standings[colour].segments <= SHORT_MONSTER
        choices = range(owned + 1 if is_short else min(owned, max(left + MAX_MISCOUNT + 1, 5)))
        is_bounded = not causes and colour not in answers.withdrawn_counts
        swing = _swing(colour, left, sides) if is_bounded and not is_short else None
        message = f"How many {colour} segments are left beside the board?"
        yield Question("left-over", message, colour, choices=tuple(choices), swing=swing)


def _swing(colour: str, left: int, sides: Sequence[Side]) -> int:
    """By how much this count could close the gap between the first side and the second."""
    own = next((side.score for side in sides if colour in side.colours), 0)
    first, *others = sorted((side.score for side in sides), reverse=True)
    if own == first:
        return MAX_MISCOUNT
    return max(0, own + min(left, MAX_MISCOUNT) - max(others, default=0))
