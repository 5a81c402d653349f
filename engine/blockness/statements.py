"""What the players' answers do to the board, and when something later contradicts one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from blocksight.engine.blockness.answers import Answers
from blocksight.engine.blockness.corrections import as_corrected
from blocksight.engine.blockness.position import Position
from blocksight.engine.blockness.record import Record
from blocksight.engine.blockness.standing import highest_of, tied_colours
from blocksight.engine.verdict import Advice, Side


def as_answered(record: Record, answers: Answers) -> Record:
    """The record with each doubtful monster drawn from the first reading that fits its count.

    Without a count, or a reading that fits and has room, that is the likeliest. So the board does
    not depend on the order of the answers, and taking one back leaves no trace.
    """
    if record.changes or record.memory:
        return record
    choices = dict(_choices(record))
    chosen = {}
    for (at, colour), monsters in choices.items():
        placed = record.owned(colour) - answers.left_over.get(colour, -1)
        fitting = (n for n, monster in enumerate(monsters) if len(monster.arches) == placed)
        chosen[at, colour] = next(fitting, 0) if colour in answers.left_over else 0
    while True:
        board, doubts = record.position, list(record.doubts)
        for (at, colour), number in chosen.items():
            if number != doubts[at].shown:
                board = board.with_monster(colour, choices[at, colour][number])
                doubts[at] = replace(doubts[at], shown=number)
        crowded = [key for key in chosen if chosen[key] and _shares_a_hole(board, key[1])]
        if not crowded:
            return replace(record, start=board, doubts=tuple(doubts))
        chosen |= dict.fromkeys(crowded, 0)


def _choices(record: Record) -> Iterator[tuple[tuple[int, str], list[Position]]]:
    """For each colour's first doubt with readings, its place and the monsters as corrected."""
    seen = set()
    for at, doubt in enumerate(record.doubts):
        if (colour := doubt.colour) and doubt.readings and colour not in seen:
            seen.add(colour)
            monsters = [as_corrected(each, record).monster(colour) for each in doubt.readings]
            if monsters[doubt.shown].arches == record.position.arches_of(colour):  # else edited
                yield (at, colour), monsters


def _shares_a_hole(board: Position, colour: str) -> bool:
    own = {foot for arch in board.arches_of(colour) for foot in arch.holes}
    return any(arch.colour != colour and own.intersection(arch.holes) for arch in board.arches)


def uncontradicted(answers: Answers, before: Record, after: Record) -> Answers:
    """The answers once the board has changed. A move or a correction can contradict one.

    Another reading of the pictures cannot, unless it has no such colour.
    """
    old, new = before.position, as_answered(after, answers).position

    def is_gone(colour: str) -> bool:
        return colour not in new.colours and (colour in old.colours or not after.is_by_hand)

    def has_moved(colour: str) -> bool:
        return _played(before, colour) != _played(after, colour)

    def is_recounted(colour: str) -> bool:
        return _added(before, colour) != _added(after, colour)

    def is_head_changed(colour: str) -> bool:
        is_told = before.told.monster(colour) != after.told.monster(colour)
        is_by_players = is_told or has_moved(colour) or is_recounted(colour)
        return is_by_players and old.head_height(colour) != new.head_height(colour)

    for colour, left in answers.left_over.items():
        agreed, agrees = (
            len(each.arches_of(colour)) + left == after.owned(colour) for each in (old, new)
        )
        is_changed = has_moved(colour) or (agreed and is_recounted(colour))
        if is_gone(colour) or (is_changed and not agrees):
            answers = answers.without_count(colour)
    compared = answers.heads_compared or answers.highest_head
    highest = highest_of({colour: new.head_height(colour) for colour in compared})
    is_otherwise = highest not in (answers.highest_head, ()) and any(map(is_head_changed, compared))
    return answers.without_head() if is_otherwise or any(map(is_gone, compared)) else answers


def _played(record: Record, colour: str) -> int:
    return sum(move.colour == colour for move in record.moves)


def _added(record: Record, colour: str) -> int:
    """How many more segments a colour has for the players' corrections."""
    return len(record.told.arches_of(colour)) - sum(arch.colour == colour for arch in record.struck)


def held_to_the_tie(answers: Answers, sides: Sequence[Side]) -> Answers:
    """The highest head is that of the colours then tied. It goes if the tie outgrows them."""
    tied, highest = set(tied_colours(sides)), set(answers.highest_head)
    if not highest <= (compared := set(answers.heads_compared)):  # it has yet to break a tie
        return replace(
            answers, heads_compared=tuple(sorted(tied | highest if tied & highest else ()))
        )
    is_outgrown = highest and tied and not (tied & highest and tied <= compared)
    return answers.without_head() if is_outgrown else answers


def withdrawals(answers: Answers) -> Iterator[Advice]:
    """A remark for each answer that has gone."""
    for colour, left in answers.withdrawn_counts.items():
        said = f"You said that {colour} had {left} left."
        yield Advice("answer-withdrawn", f"{said} The board has changed since, so that is dropped.")
    if colours := answers.withdrawn_head:
        heads = " and ".join(f"{colour}'s" for colour in colours)
        said = f"You said that {heads} {'heads were' if colours[1:] else 'head was'} highest."
        why = "The heads or the tie have changed since, so that is dropped."
        yield Advice("answer-withdrawn", f"{said} {why}")
