"""Blokus and Duo behind the `Follower` protocol."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from blocksight.calibration.profile import Profile
from blocksight.engine.blokus import (
    VARIANTS,
    Bitboard,
    Move,
    Position,
    follow,
    open_corners,
    to_cells,
)
from blocksight.engine.blokus.follow.saved import course_from_dict, course_to_dict
from blocksight.engine.blokus.judge import Table
from blocksight.engine.blokus.notation import cells_in_words
from blocksight.engine.blokus.rules import TileNames, tile_name
from blocksight.games import Json
from blocksight.games.blokus_json import read_table, table_to_dict
from blocksight.games.fields import bad_field, has_texts, is_list, read_cells, read_tile_names
from blocksight.games.photo_protocol import AUTO
from blocksight.referee.blokus_sight import BlokusSight, look
from blocksight.referee.protocol import Covered, Entry, Kind, Mismatch, Turn
from blocksight.vision.blokus.decode import bitboard_of, most_likely_position
from blocksight.vision.blokus.find import Setup
from blocksight.vision.photo import Photo

LOOK_COST = 1.0
# No game has more moves than squares on its board.
MAX_REPLAY_MOVES = 400


@dataclass(frozen=True)
class BlokusCourse:
    course: follow.Course

    @property
    def game(self) -> str:
        return self.course.start.variant.name

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(map(self._entry, self.course.now.steps))

    @cached_property
    def turn(self) -> Turn:
        course = self.course
        return Turn(
            course.to_move,
            course.likely_to_move,
            course.order,
            tuple(course.blocked),
            course.finished,
            {colour.value: last for colour, last in course.single_last.items()},
            {c.value: [piece.name for piece in course.out.in_hand(c)] for c in course.now.in_play},
        )

    def position(self) -> dict[str, Any]:
        out = self.course.out
        doubtful = self.course.unsure | self.course.disputed | out.paper
        return table_to_dict(Table(out.position, doubtful, out.paper, out.names))

    def record(self) -> dict[str, Any]:
        start, moves = self.course.as_played()
        steps = self.course.now.steps
        fouls = {step.placed: str(step.foul.rule) for step in steps if step.foul}
        return {
            "start": {"grid": start.rows()} if start.occupied else None,
            "moves": [
                {"colour": move.colour.value, "cells": _cells(move.mask)}
                | ({"rule": fouls[move.mask]} if move.mask in fouls else {})
                for move in moves
            ],
            "tile_names": dict(self.course.out.names),
        }

    def after(self, sight: BlokusSight) -> Self:
        out = self.course.out
        # The first tile may mislead about Duo's edition; two colours settle it.
        is_named = out.names and len(out.position.colours_on_board) > 1
        names = out.names if is_named else sight.observation.tile_names or out.names
        try:
            course = follow.explain(self.course.knowing(out.paper, names), sight.evidence)
        except follow.Unexplained as trouble:
            raise (Covered if trouble.by_hand else Mismatch) from None
        return self if course == self.course and course.out == out else type(self)(course)

    def corrected(self, position: Json) -> Self:
        table = read_table(position, self.course.start.variant)
        course = self.course.knowing(self.course.out.paper, table.names or self.course.out.names)
        return type(self)(follow.corrected(course, table.position, table.doubtful))

    def to_dict(self) -> dict[str, Any]:
        return course_to_dict(self.course)

    def _entry(self, step: follow.Step) -> Entry:
        out, move = self.course.out, Move(step.colour, step.placed)
        name, size = tile_name(step.colour, out.names), out.position.variant.size
        if step.lifted:
            deed = "moves" if step.placed else "removes" if step.foul else "takes back"
            text = f"{name.capitalize()} {deed} the piece at {cells_in_words(step.lifted, size)}."
            details = {"from": _cells(step.lifted), "to": _cells(step.placed)}
            cells = to_cells(step.lifted | step.placed)
            return Entry(Kind.LIFT, step.colour, cells, details, text, step.foul)
        if step.placed:
            piece = {"piece": move.piece and move.piece.name}
            text = _in_words(move, size, out.names)
            return Entry(Kind.MOVE, step.colour, move.cells, piece, text, step.foul)
        why = "is blocked for good" if out.in_hand(step.colour) else "has placed every piece"
        text = f"{name.capitalize()} {'passes' if step.foul else why}."
        return Entry(Kind.PASS, step.colour, (), {"forced": not step.foul}, text, step.foul)


def observe(
    photo: Photo,
    game: str,
    profile: Profile,
    course: BlokusCourse | None,
    before: BlokusSight | None,
) -> BlokusSight:
    setup = Setup(None if game == AUTO else VARIANTS[game], profile.lens, profile.palettes)
    return look(photo, setup, course.course.out.position if course else None, before)


def join(sight: BlokusSight) -> BlokusCourse:
    if sight.hand.any():
        raise Covered
    board = sight.observation
    decoding = most_likely_position(sight.chances, board.variant)
    doubtful, paper = bitboard_of(decoding.doubtful), bitboard_of(decoding.stand_ins)
    return BlokusCourse(follow.join(decoding.position, doubtful, paper, board.tile_names))


def resume(saved: Json) -> BlokusCourse:
    return BlokusCourse(course_from_dict(saved))


def replay(game: str, record: Json) -> list[dict[str, Any]]:
    variant, start, played = VARIANTS[game], record.get("start"), record.get("moves")
    if not (is_list(played) and all(has_texts(move, "colour") for move in played)):
        raise bad_field("moves", 'a list of {"colour", "cells"}')
    moves = [
        Move(variant.colour_named(move["colour"]), variant.bitboard(read_cells(move, "cells")))
        for move in record["moves"][:MAX_REPLAY_MOVES]
    ]
    names = read_tile_names(record)
    first = read_table(start, variant).position if isinstance(start, dict) else None
    positions = [first or Position.empty(variant)]
    for move in moves:
        positions.append(positions[-1].painted(*move))
    colours = positions[-1].colours_on_board
    return [
        {
            "position": {"grid": position.rows()},
            "move": move and {"colour": move.colour.value, "cells": _cells(move.mask)},
            "text": _in_words(move, variant.size, names) if move else "The start.",
            "series": {
                "Squares": {c.value: position.cells_of(c).bit_count() for c in colours},
                "Open corners": {
                    c.value: open_corners(position, c).bit_count() if position.cells_of(c) else 1
                    for c in colours
                },
            },
        }
        for position, move in zip(positions, [None, *moves], strict=True)
    ]


def _in_words(move: Move, size: int, names: TileNames) -> str:
    name = tile_name(move.colour, names).capitalize()
    if not move.mask:
        return f"{name} passes."
    piece = move.piece.name if move.piece else "squares"
    return f"{name} plays {piece} at {cells_in_words(move.mask, size)}."


def _cells(mask: Bitboard) -> list[list[int]]:
    return [list(cell) for cell in to_cells(mask)]
