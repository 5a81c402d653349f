"""A record in words: its entries, and whose turn it is."""

from blocksight.engine.blokus.bitboard import to_cells, to_lists
from blocksight.engine.blokus.moves import Move
from blocksight.engine.blokus.notation import cells_in_words
from blocksight.engine.blokus.progress import Step
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.rules import tile_name
from blocksight.engine.log import Entry, EntryKind, Turn


def entries_of(record: Record) -> tuple[Entry, ...]:
    return tuple(_entry(step, record) for step in record.now.steps)


def turn_of(record: Record) -> Turn:
    in_hand = record.placed.in_hand
    return Turn(
        record.to_move,
        record.likely_to_move,
        record.known_order,
        tuple(record.blocked),
        {colour.value: [piece.name for piece in in_hand(colour)] for colour in record.now.in_play},
    )


def move_in_words(move: Move, record: Record) -> str:
    name = tile_name(move.colour, record.names).capitalize()
    piece = move.piece.name if move.piece else "squares"
    return f"{name} plays {piece} at {cells_in_words(move.mask, record.variant.size)}."


def _entry(step: Step, record: Record) -> Entry:
    move, name = Move(step.colour, step.placed), tile_name(step.colour, record.names).capitalize()
    if step.lifted:
        deed = "moves" if step.placed else "removes" if step.foul else "takes back"
        text = f"{name} {deed} the piece at {cells_in_words(step.lifted, record.variant.size)}."
        details = {"from": to_lists(step.lifted), "to": to_lists(step.placed)}
        cells = to_cells(step.lifted | step.placed)
        return Entry(EntryKind.LIFT, step.colour, cells, details, text, step.foul)
    if step.placed:
        piece, text = {"piece": move.piece and move.piece.name}, move_in_words(move, record)
        return Entry(EntryKind.MOVE, step.colour, move.cells, piece, text, step.foul, move.piece)
    why = "is blocked for good" if record.placed.in_hand(step.colour) else "has placed every piece"
    text = f"{name} {'passes' if step.foul else why}."
    return Entry(EntryKind.PASS, step.colour, (), {"forced": not step.foul}, text, step.foul)
