"""A record in JSON, in two parts. docs/formats.md and docs/api.md describe them.

The *position* is the board as it stands, with its doubts. The *history* is how it came about.
"""

from dataclasses import replace
from typing import Any

from blocksight.engine.blokus.bitboard import Bitboard, to_lists
from blocksight.engine.blokus.checks import checks_of
from blocksight.engine.blokus.corrections import corrected
from blocksight.engine.blokus.moves import Move
from blocksight.engine.blokus.notation import format_cells, parse_cells
from blocksight.engine.blokus.position import EMPTY, Position
from blocksight.engine.blokus.progress import Batch, Change
from blocksight.engine.blokus.record import IllegalMove, Record
from blocksight.engine.blokus.variant import Colour, Variant
from blocksight.engine.fields import MAX_COLOURS, Field
from blocksight.engine.verdict import Violation

UNKNOWN = "?"
# No game has more moves than squares on its board, and an input may repeat a cell.
MAX_MOVES, MAX_CELLS = 400, 1000
_FAR_OFF_THE_BOARD = 10**6
_MAX_NAME_LETTERS = 20


def position_to_dict(record: Record) -> dict[str, Any]:
    position: dict[str, Any] = {
        "grid": record.position.rows(),
        "stand_ins": to_lists(record.paper),
        "uncertain": to_lists(record.doubtful | record.paper),
        "checks": [
            {"cells": to_lists(mask), "read_as": colour and colour.value, "stand_in": is_stand_in}
            for mask, colour, is_stand_in in checks_of(record)
        ],
        "tile_names": dict(record.names),
    }
    if record.starts or record.cited:
        size, cited = record.variant.size, record.cited
        position["record"] = {
            "moves": record.unlisted_moves + len(record.as_played()[1]),
            "starts": {c.value: format_cells(cells, size) for c, cells in record.starts.items()},
            "first_illegal": cited and {"move": cited.number, **cited.violation.to_dict()},
        }
    return position


def history_to_dict(record: Record) -> dict[str, Any] | None:
    """None if only the board is known. `followed` holds what the plain moves leave out."""
    if not (record.batches or record.is_followed or record.order):
        return None
    start, moves = record.as_played()
    fouls = {step.placed: {"rule": str(step.foul.rule)} for step in record.now.steps if step.foul}
    history: dict[str, Any] = {
        "start": {"grid": start.rows()} if start.occupied else None,
        "moves": [
            {"colour": move.colour.value, "cells": to_lists(move.mask), **fouls.get(move.mask, {})}
            for move in moves
        ],
        "order": [colour.value for colour in record.order],
    }
    if record.is_followed or record.batches != tuple((Change(*move),) for move in moves):
        history["followed"] = {
            "start": record.start.rows(),
            "batches": [[_change_to_dict(change) for change in batch] for batch in record.batches],
            "disputed": to_lists(record.disputed),
            "overruled": [
                {"cell": to_lists(cell)[0], "read_as": colour and colour.value}
                for cell, colour in record.overruled.items()
            ],
        }
    return history


def record_from(position: Field, history: Field, variant: Variant) -> Record:
    """The history, corrected to the position if that has been edited.

    Raises `bad-json`, `bad-grid`, `bad-cell` or `bad-colour`.
    """
    board, written = board_from(position, variant), position["record"]
    starts = {
        variant.colour_named(name): parse_cells(cells.text() if cells.value else "", variant)
        for name, cells in written["starts"].by_colour().items()
    }
    record = replace(board, starts=starts, cited=_illegal_move(written["first_illegal"], variant))
    if not history.given:
        count = written["moves"]
        return replace(
            record, unlisted_moves=count.whole(0, _FAR_OFF_THE_BOARD) if count.given else 0
        )
    record = _with_history(record, history)
    return record if record.position == board.start else corrected(record, board)


def board_from(position: Field, variant: Variant) -> Record:
    """The bare position, with its doubts."""
    rows = _rows(position["grid"], variant)
    marked = variant.bitboard(
        (row, column)
        for row, marks in enumerate(rows)
        if UNKNOWN in marks
        for column, mark in enumerate(marks)
        if mark == UNKNOWN
    )
    names = position["tile_names"].by_colour()
    for name in names.values():
        if not name.text(_MAX_NAME_LETTERS).isalpha():
            name.refuse('one word, like "purple"')
    paper = _cells(position["stand_ins"], variant)
    return Record(
        _position(position["grid"], variant),
        names={variant.colour_named(colour).value: name.value for colour, name in names.items()},
        unsure=(_cells(position["uncertain"], variant) | marked) & ~paper,
        paper=paper,
        suspects=tuple(_cells(c["cells"], variant) for c in position["checks"].items(MAX_CELLS)),
    )


def _with_history(record: Record, history: Field) -> Record:
    variant, followed = record.variant, history["followed"]
    order = tuple(dict.fromkeys(_colour(c, variant) for c in history["order"].items(MAX_COLOURS)))
    if not followed.given:
        grid = history["start"]["grid"]
        start = _position(grid, variant) if grid.given else Position.empty(variant)
        moves = (
            Move(_colour(move["colour"], variant), _cells(move["cells"], variant))
            for move in history["moves"].items(MAX_MOVES)
        )
        return replace(record, start=start, order=order).with_moves(moves)
    disputed = _cells(followed["disputed"], variant)
    overruled = {
        variant.bitboard([each["cell"].cell()]): (
            _colour(each["read_as"], variant) if each["read_as"].given else None
        )
        for each in followed["overruled"].items(MAX_CELLS)
    }
    return replace(
        record,
        start=_position(followed["start"], variant),
        order=order,
        is_followed=True,
        unsure=record.unsure & ~disputed,
        disputed=disputed & record.unsure,
        overruled=overruled,
    ).with_batches(_batches(followed["batches"], variant))


def _batches(field: Field, variant: Variant) -> list[Batch]:
    batches = [batch.items(MAX_MOVES) for batch in field.items(MAX_MOVES)]
    if sum(map(len, batches)) > MAX_MOVES:
        field.refuse(f"at most {MAX_MOVES} changes")
    return [tuple(_change(each, variant) for each in batch) for batch in batches]


def _change(field: Field, variant: Variant) -> Change:
    cells = (_cells(field[key], variant) for key in ("placed", "lifted"))
    return Change(_colour(field["colour"], variant), *cells)


def _change_to_dict(change: Change) -> dict[str, Any]:
    lifted = {"lifted": to_lists(change.lifted)} if change.lifted else {}
    return {"colour": change.colour.value, "placed": to_lists(change.placed), **lifted}


def _illegal_move(field: Field, variant: Variant) -> IllegalMove | None:
    if not field.value:
        return None
    cells = tuple(cell.cell() for cell in field["cells"].items(MAX_CELLS))
    variant.bitboard(cells)
    colour, message = _colour(field["colour"], variant), field["message"].text()
    violation = Violation(field["rule"].text(), colour, cells, message)
    return IllegalMove(field["move"].whole(0, _FAR_OFF_THE_BOARD), violation)


def _rows(grid: Field, variant: Variant) -> list[str]:
    rows = grid.value
    if not isinstance(rows, list | tuple) or [*map(type, rows)] != [str] * variant.size:
        grid.refuse(f"a list of {variant.size} rows of text")
    return [row.upper() for row in rows]


def _position(grid: Field, variant: Variant) -> Position:
    return Position.from_rows([row.replace(UNKNOWN, EMPTY) for row in _rows(grid, variant)])


def _cells(field: Field, variant: Variant) -> Bitboard:
    return variant.bitboard(cell.cell(_FAR_OFF_THE_BOARD) for cell in field.items(MAX_CELLS))


def _colour(field: Field, variant: Variant) -> Colour:
    return variant.colour_named(field.colour())
