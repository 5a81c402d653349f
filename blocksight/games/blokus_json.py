"""A Blokus position in JSON: `grid`, `uncertain`, `stand_ins`, `tile_names` and `record`."""

from typing import Any

from blocksight.engine.blokus import Bitboard, Colour, Position, Variant, to_cells
from blocksight.engine.blokus.judge import Table
from blocksight.engine.blokus.notation import parse_cells
from blocksight.engine.verdict import Violation
from blocksight.games.fields import bad_field, has_texts, is_list, read_cells, read_tile_names
from blocksight.games.protocol import Json


def read_table(data: Json, variant: Variant) -> Table:
    """Raises `bad-json`, `bad-grid`, `bad-cell` or `bad-colour`."""
    grid = data.get("grid")
    if not (is_list(grid) and len(grid) == variant.size and {*map(type, grid)} == {str}):
        raise bad_field("grid", f"a list of {variant.size} rows of text")
    rows = [row.upper() for row in data["grid"]]
    position = Position.from_rows([row.replace("?", ".") for row in rows])
    marked = [
        (row, column)
        for row, marks in enumerate(rows)
        if "?" in marks
        for column, mark in enumerate(marks)
        if mark == "?"
    ]
    stand_ins = variant.bitboard(read_cells(data, "stand_ins"))
    doubtful = variant.bitboard([*read_cells(data, "uncertain"), *marked]) | stand_ins
    names = {variant.colour_named(key).value: name for key, name in read_tile_names(data).items()}
    return Table(position, doubtful, stand_ins, names, _record_starts(data, variant))


def table_to_dict(table: Table) -> dict[str, Any]:
    return {
        "game": table.position.variant.name,
        "grid": table.position.rows(),
        "uncertain": [list(cell) for cell in to_cells(table.doubtful)],
        "stand_ins": [list(cell) for cell in to_cells(table.stand_ins)],
        "tile_names": dict(table.names),
    }


def record_summary(data: Json) -> dict[str, Any]:
    """The `record` key to carry into the answer, if the position came from a record."""
    record = _record(data)
    if not record:
        return {}
    moves, players = record.get("moves", 0), record.get("players", {})
    if type(moves) is not int or not _is_texts(players):
        raise bad_field("record", 'an object with a number of "moves" and names of "players"')
    summary = {"moves": moves, "players": players, "starts": record.get("starts", {})}
    if foul := record.get("first_illegal"):
        if not isinstance(foul, dict) or type(foul.get("move")) is not int:
            raise bad_field("first_illegal", 'a violation with the number of its "move"')
        foul = {key: foul.get(key) for key in ("move", "rule", "colour", "cells", "message")}
    return {"record": {**summary, "first_illegal": foul or None}}


def read_record_foul(data: Json, variant: Variant) -> Violation | None:
    foul = _record(data).get("first_illegal")
    if not foul:
        return None
    if not has_texts(foul, "rule", "colour", "message"):
        raise bad_field("first_illegal", 'a violation with "rule", "colour" and "message"')
    cells = to_cells(variant.bitboard(read_cells(foul, "cells")))
    return Violation(foul["rule"], variant.colour_named(foul["colour"]), cells, foul["message"])


def _record(data: Json) -> Json:
    record = data.get("record") or {}
    if not isinstance(record, dict):
        raise bad_field("record", "an object")
    return record


def _record_starts(data: Json, variant: Variant) -> dict[Colour, Bitboard]:
    starts = _record(data).get("starts", {})
    if not _is_texts(starts):
        raise bad_field("starts", 'a cell for each colour, like {"blue": "a20"}')
    return {variant.colour_named(name): parse_cells(cell, variant) for name, cell in starts.items()}


def _is_texts(value: object) -> bool:
    return isinstance(value, dict) and has_texts(value, *value)
