"""Blokus and Duo as `Rules`."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from blocksight.engine.blokus import VARIANTS, Position, corrections
from blocksight.engine.blokus.answers import single_last_from
from blocksight.engine.blokus.formats import records
from blocksight.engine.blokus.judge import judge as judge_record
from blocksight.engine.blokus.log import entries_of, turn_of
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.seatings import possible_seatings
from blocksight.engine.fields import Field
from blocksight.engine.log import Entry
from blocksight.engine.options import NOBODY, Options
from blocksight.engine.verdict import Verdict
from blocksight.model.rules import Json

HAS_SCORING_CHOICE = True
AGREED_KEYS: tuple[str, ...] = ()

position_keys, history_keys = records.position_to_dict, records.history_to_dict
turn, seatings = turn_of, possible_seatings
without_move = Record.without_move


def empty(name: str, like: Record | None = None) -> Record:
    bare = Record(Position.empty(VARIANTS[name]))
    return replace(bare, names=like.names, is_followed=like.is_followed) if like else bare


def recognises(name: str, position: Json) -> bool:
    grid = position.get("grid")
    return isinstance(grid, list | tuple) and len(grid) == VARIANTS[name].size


def record_from(name: str, position: Field, history: Field) -> Record:
    return records.record_from(position, history, VARIANTS[name])


def corrected(record: Record, position: Field) -> Record:
    return corrections.corrected(record, records.board_from(position, record.variant))


def read_again(record: Record, fresh: Record) -> Record:
    return corrected(record, Field(position_keys(fresh)))


def as_answered(record: Record, answers: Json) -> Record:
    return record


def after_moves(record: Record, count: int) -> Record:
    """Those before a file's set-up count too."""
    if record.before_setup is None:
        return record.after_moves(count)
    if count <= record.unlisted_moves:
        return after_moves(record.before_setup, count)
    return record.after_moves(count - record.unlisted_moves)


def with_stand_ins(record: Record, colour: str) -> Record:
    owner = None if colour.strip().lower() == NOBODY else record.variant.colour_named(colour)
    position, paper = record.position.painted(owner, record.paper), record.paper if owner else 0
    return corrections.corrected(record, Record(position, (), record.names, record.unsure, paper))


def answers_from(options: Field, earlier: Json) -> Json:
    said = single_last_from(options["single_last"].value)
    return {"single_last": said} if said else earlier


def answers_spelt(answers: Json, verdict: Verdict) -> Json:
    said, known = answers.get("single_last", {}), verdict.single_last
    spelt = {c: last for c, last in known.items() if c in said or {*said} - {*known}}
    return {"single_last": spelt} if spelt else {}


def answers_kept(answers: Json, before: Record, after: Record) -> Json:
    return answers


def judge(record: Record, options: Options, answers: Json) -> Verdict:
    return judge_record(record, options, answers.get("single_last"))


def entries(record: Record) -> Sequence[Entry]:
    return entries_of(record) if record.batches else ()


def pieces(record: Record) -> frozenset[Hashable]:
    return frozenset(record.placed.pieces)


def likeness(record: Record) -> object:
    grid = record.position.rows()
    turns = [grid := ["".join(row) for row in zip(*grid[::-1], strict=True)] for _ in range(4)]
    return min(turns)
