"""Between saved games and Pentobi's .blksgf."""

from dataclasses import replace

from blocksight.engine.blokus import VARIANTS, Move, Position
from blocksight.engine.blokus.formats.blksgf_reader import Replay
from blocksight.engine.blokus.formats.blksgf_writer import write_blksgf
from blocksight.engine.blokus.record import Record
from blocksight.engine.errors import BlocksightError
from blocksight.games.blokus_json import read_table
from blocksight.games.blokus_records import replay_to_dict
from blocksight.games.fields import has_texts, is_list, read_cells
from blocksight.store.document import MAX_TEXT_LENGTH, GameDocument, one_line


def game_as_blksgf(document: GameDocument) -> str:
    """With its moves if they lead to the board as it now stands, or else as a set-up position."""
    table = read_table(document.position, VARIANTS[document.game])
    bare = Record(
        table.position, (), tuple(table.starts), document.players, document.options, table.names
    )
    try:
        played = _with_moves(bare, document)
    except BlocksightError:
        played = bare  # an imported record may hold anything; the board is still worth having
    return write_blksgf(played if played.position == table.position else bare)


def document_of_replay(replay: Replay) -> GameDocument:
    record, position = replay.record, replay_to_dict(replay)
    moves = [
        {"colour": move.colour.value, "cells": [list(cell) for cell in move.cells]}
        for move in record.moves
    ]
    start = {"grid": record.setup.rows()} if record.setup.occupied else None
    return GameDocument.from_dict(
        {
            "game": position["game"],
            "position": position,
            "options": record.options.to_dict(),
            "players": {c: one_line(name)[:MAX_TEXT_LENGTH] for c, name in record.players.items()},
            "record": {"start": start, "moves": moves} if moves else None,
        }
    )


def _with_moves(bare: Record, document: GameDocument) -> Record:
    variant, record = bare.setup.variant, document.record or {}
    start, moves = record.get("start"), record.get("moves")
    if not (moves and is_list(moves) and all(has_texts(move, "colour") for move in moves)):
        return bare
    played = tuple(
        Move(variant.colour_named(move["colour"]), variant.bitboard(read_cells(move, "cells")))
        for move in record["moves"]
    )
    setup = read_table(start, variant).position if isinstance(start, dict) else None
    return replace(bare, setup=setup or Position.empty(variant), moves=played, order=())
