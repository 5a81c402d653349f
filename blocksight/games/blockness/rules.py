"""Block Ness as `Rules`."""

from collections.abc import Hashable, Sequence

from blocksight.engine.blockness import corrections, retell, statements
from blocksight.engine.blockness.answers import Answers
from blocksight.engine.blockness.formats import records
from blocksight.engine.blockness.formats.histories import history_to_dict
from blocksight.engine.blockness.judge import judge as judge_record
from blocksight.engine.blockness.record import Memory, Record
from blocksight.engine.blockness.turns import turn_of
from blocksight.engine.fields import MAX_COLOURS, Field
from blocksight.engine.log import Entry
from blocksight.engine.options import Options, Sides
from blocksight.engine.verdict import Verdict
from blocksight.model.rules import Json

HAS_SCORING_CHOICE = False
AGREED_KEYS: tuple[str, ...] = ("over_own_end", "players")

position_keys, history_keys = records.board_to_dict, history_to_dict
after_moves, read_again = Record.after_moves, corrections.read_again
turn, without_move = turn_of, retell.without_move


def empty(name: str, like: Record | None = None) -> Record:
    if like is None:
        return Record()
    return Record(kit=like.kit, lake=like.lake, memory=like.memory and Memory())


def recognises(name: str, position: Json) -> bool:
    return "arches" in position or "moves" in position


def record_from(name: str, position: Field, history: Field) -> Record:
    return records.record_from(position, history)


def corrected(record: Record, position: Field) -> Record:
    if not position["arches"].given:  # a list of moves
        return records.record_from(position, Field(None))
    follow = [colour.colour() for colour in position["ends_follow"].items(2 * MAX_COLOURS)]
    return corrections.corrected(record, records.board_from(position), follow)


def with_stand_ins(record: Record, colour: str) -> Record:
    return record


def answers_from(options: Field, earlier: Json) -> Json:
    return Answers.from_dict(earlier).followed_by(Answers.from_dict(options.value)).to_dict()


def answers_spelt(answers: Json, verdict: Verdict) -> Json:
    return statements.held_to_the_tie(Answers.from_dict(answers), verdict.sides).to_dict()


def answers_kept(answers: Json, before: Record, after: Record) -> Json:
    return statements.uncontradicted(Answers.from_dict(answers), before, after).to_dict()


def as_answered(record: Record, answers: Json) -> Record:
    return statements.as_answered(record, Answers.from_dict(answers))


def judge(record: Record, options: Options, answers: Json) -> Verdict:
    return judge_record(record, options, Answers.from_dict(answers))


def entries(record: Record) -> Sequence[Entry]:
    return record.now.entries


def pieces(record: Record) -> frozenset[Hashable]:
    return frozenset(arch.holes for arch in record.position.arches)


def seatings(record: Record) -> Sequence[Sides]:
    return ()


def likeness(record: Record) -> object:
    """Each segment's length and distance from the middle of them all, which no turn changes."""
    arches = record.position.arches
    middles = [(r1 + r2, c1 + c2) for (r1, c1), (r2, c2) in (arch.holes for arch in arches)]
    rows, columns, count = sum(r for r, _ in middles), sum(c for _, c in middles), len(arches)
    return sorted(
        (arch.length, (count * row - rows) ** 2 + (count * column - columns) ** 2)
        for arch, (row, column) in zip(arches, middles, strict=True)
    )
