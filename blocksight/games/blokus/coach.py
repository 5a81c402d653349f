"""Looking into a game: its legal moves, a hint, its replay and its review."""

from collections.abc import Sequence
from dataclasses import replace
from string import ascii_lowercase
from typing import Any

from blocksight.engine.blokus import Move, open_corners
from blocksight.engine.blokus.bitboard import to_lists
from blocksight.engine.blokus.hint import options_of, suggest
from blocksight.engine.blokus.log import move_in_words
from blocksight.engine.blokus.notation import format_cells
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.review import turning_points
from blocksight.engine.levels import HINT_LEVEL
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
    found = suggest(record, record.variant.colour_named(colour), options, level, seed)
    if found is None:
        return None
    details = {
        "corners_gained": to_lists(found.corners_gained),
        "corners_blocked": to_lists(found.corners_blocked),
    }
    message = found.in_words(record.variant, record.names)
    return replace(_placement(found.move, record), details=details, message=message)


def review(record: Record, options: Options) -> list[Moment]:
    return [
        Moment(
            each.number,
            _placement(each.played, record),
            _placement(each.better, record),
            each.why,
            _side_by_side(
                record.after_moves(each.number - 1), each.played.cells, each.better.cells
            ),
        )
        for each in turning_points(record, options)
    ]


def replay(record: Record) -> list[dict[str, Any]]:
    start, played = record.as_played()
    positions = [start]
    for move in played:
        positions.append(positions[-1].painted(move.colour, move.mask & ~positions[-1].occupied))
    colours = positions[-1].colours_on_board
    return [
        {
            "position": {"grid": position.rows()},
            "move": move and {"colour": move.colour.value, "cells": to_lists(move.mask)},
            "text": move_in_words(move, record) if move else "The start.",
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
