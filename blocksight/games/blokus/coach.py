"""Looking into a game: its legal moves, a hint, its replay, its review and exercises.

The search is imported where it is needed, so that listing moves does not wait for NumPy.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random
from string import ascii_lowercase
from typing import Any

from blocksight.engine.blokus import PIECES, Move, exercises, open_corners
from blocksight.engine.blokus.bitboard import to_lists
from blocksight.engine.blokus.choices import corners_of, options_of
from blocksight.engine.blokus.log import move_in_words
from blocksight.engine.blokus.notation import format_cells, parse_cells
from blocksight.engine.blokus.record import Record
from blocksight.engine.errors import BlocksightError
from blocksight.engine.levels import HINT_LEVEL, Grade
from blocksight.engine.options import Options
from blocksight.engine.verdict import Cell
from blocksight.games.protocol import Moment, Placement


def moves(record: Record, colour: str) -> list[Placement]:
    """Largest piece first."""
    found = options_of(record, record.variant.colour_named(colour))
    return [_placement(move, record) for move in reversed(found)]


def hint(
    record: Record, colour: str, options: Options, level: int = HINT_LEVEL, seed: int | None = None
) -> Placement | None:
    from blocksight.engine.blokus.hint import suggest

    found = suggest(record, record.variant.colour_named(colour), options, level, seed)
    if found is None:
        return None
    details = {
        "corners_gained": to_lists(found.corners_gained),
        "corners_blocked": to_lists(found.corners_blocked),
    }
    message = found.in_words(record.variant, record.names)
    return replace(_placement(found.move, record), details=details, message=message)


def review(record: Record, options: Options, colour: str | None = None) -> list[Moment]:
    from blocksight.engine.blokus.review import turning_points

    only = record.variant.colour_named(colour) if colour else None
    return [
        Moment(
            each.number,
            _placement(each.played, record),
            _placement(each.better, record),
            each.cost,
            each.reason.value,
            each.why,
            _side_by_side(
                record.after_moves(each.number - 1), each.played.cells, each.better.cells
            ),
        )
        for each in turning_points(record, options, only)
    ]


def replay(record: Record) -> list[dict[str, Any]]:
    start, played = record.as_played()
    positions = [start]
    for move in played:
        positions.append(positions[-1].painted(move.colour, move.mask & ~positions[-1].occupied))
    colours = positions[-1].colours_on_board
    fouls = {step.placed: step.foul.to_dict() for step in record.now.steps if step.foul}
    return [
        {
            "position": {"grid": position.rows()},
            "move": move and {"colour": move.colour.value, "cells": to_lists(move.mask)},
            "text": move_in_words(move, record) if move else "The start.",
            "foul": move and fouls.get(move.mask),
            "series": {
                "Squares": {c.value: position.cells_of(c).bit_count() for c in colours},
                "Open corners": {
                    c.value: open_corners(position, c).bit_count() if position.cells_of(c) else 1
                    for c in colours
                },
            },
        }
        for position, move in zip(positions, [None, *played], strict=True)
    ]


def exercise(record: Record, colour: str, grade: Grade, seed: int) -> dict[str, Any]:
    player, rng = record.variant.colour_named(colour), Random(seed)
    piece, hand = (
        exercises.piece_to_place(options_of(record, player), grade),
        record.placed.playable(player),
    )
    sheets = {"same": exercises.same_pieces(grade, rng), "ways": exercises.all_ways(grade, rng)}
    return {
        "piece": piece and piece.name,
        "starts": [] if record.position.cells_of(player) else to_lists(corners_of(record, player)),
        "hand": {each.name: each.shape for each in reversed(PIECES) if each in hand},
        **{name: [[p._asdict() for p in row] for row in rows] for name, rows in sheets.items()},
    }


def attempt(
    record: Record, colour: str, move: str, options: Options, played: str | None
) -> dict[str, Any]:
    player = record.variant.colour_named(colour)
    tried = Move(player, parse_cells(move, record.variant))
    if wrong := exercises.misfit(record, tried):
        cells = to_lists(wrong.cells)
        return {"fits": False, "rule": wrong.rule.value, "cells": cells, "message": wrong.message}
    found: dict[str, Any] = {"fits": True, "move": _placement(tried, record).text}
    if played:
        from blocksight.engine.blokus.review import compared

        if (real := Move(player, parse_cells(played, record.variant))) not in options_of(
            record, player
        ):
            raise BlocksightError("bad-option", "Only a legal move can be the one to improve on.")
        found["gain"], found["is_better"], found["message"] = compared(record, options, real, tried)
    return found


def _placement(move: Move, record: Record) -> Placement:
    text = format_cells(move.mask, record.variant.size)
    return Placement(move.colour.value, text, move.piece.name if move.piece else "", move.cells)


def _side_by_side(record: Record, played: Sequence[Cell], better: Sequence[Cell]) -> list[str]:
    """The board twice, with # on the cells of each move."""
    grid, size = record.position.rows(), record.variant.size

    def board(title: str, cells: Sequence[Cell]) -> list[str]:
        lines = [f"   {title}", "   " + " ".join(ascii_lowercase[:size])]
        for row, letters in enumerate(grid):
            marks = ("#" if (row, at) in cells else letter for at, letter in enumerate(letters))
            lines.append(f"{size - row:2} {' '.join(marks)}")
        return lines

    sides = zip(board("Played", played), board("Better", better), strict=True)
    return [f"{left:<{2 * size + 6}}{right}" for left, right in sides]
