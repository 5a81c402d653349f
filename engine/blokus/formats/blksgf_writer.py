"""Write Pentobi's .blksgf, which fixes each colour's corner and turn as real tables do not."""

import json
from itertools import permutations

from blocksight.engine.blokus.bitboard import regions
from blocksight.engine.blokus.formats.blksgf_games import (
    SGF_GAMES,
    GameFile,
    Seating,
    SgfGame,
    board_digest,
)
from blocksight.engine.blokus.formats.blksgf_notes import PROPERTY, Notes, format_notes
from blocksight.engine.blokus.formats.records import history_to_dict, position_to_dict
from blocksight.engine.blokus.formats.sgf import format_sgf
from blocksight.engine.blokus.judge import colours_in_play, named_sides
from blocksight.engine.blokus.notation import format_cells
from blocksight.engine.blokus.position import Position
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.rules import tile_name
from blocksight.engine.blokus.variant import Colour

MIME_TYPE = "application/x-blokus-sgf"

Properties = dict[str, list[str]]


def write_blksgf(file: GameFile, program: str = "") -> str:
    """The moves, turned and recoloured to fit Pentobi; `read_blksgf` undoes both.

    A game that cannot be made to fit, such as one played anticlockwise or joined half-way, is
    written as a set-up of its last position.
    """
    record, variant, order = file.record, file.record.variant, _order(file)
    fitted = _fit_to_pentobi(record, order)
    seating = fitted or Seating(0, {colour: colour for colour in variant.colours})
    game, extras = _game_for(file, seating, order), dict(file.extras)
    # Unless the moves alone lead to the same verdict, the whole record goes along for us.
    plain = Record(Position.empty(variant), order=order).with_moves(record.as_played()[1])
    says_all = fitted and not (record.cited or record.now.fouls or plain.now.fouls)
    if record.doubtful | record.paper or (not says_all and (record.batches or record.cited)):
        whole = {"position": position_to_dict(record), "record": history_to_dict(record)}
        extras["record"] = json.dumps(whole, separators=(",", ":"))
    seen = {colour.value: last for colour, last in record.single_last.items()}
    said, board = {**file.single_last, **seen}, board_digest(record)
    notes = Notes(seating.inverse(), order, file.options, record.names, board, extras, said)
    root = {
        "GM": [game.name],
        "CA": ["UTF-8"],
        **{k: [v] for k, v in (("AP", program), ("GN", file.title), ("DT", file.date)) if v},
        **_players(file, game, notes.seating),
        "GC": _true_colours(notes, game),
        PROPERTY: format_notes(notes, variant),
    }
    if fitted is None:
        return format_sgf([root | _setup(record, order, game)])
    moves = (seating.move(move, variant.size) for move in record.as_played()[1])
    nodes = ({game.keys[move.colour]: [format_cells(move.mask, variant.size)]} for move in moves)
    return format_sgf([root, *nodes])


def _order(file: GameFile) -> tuple[Colour, ...]:
    """The colours in play, from the first to move."""
    record = file.record
    movers = [move.colour for move in record.as_played()[1]]
    learnt = (record.known_order or ()) if movers else ()
    seen = [*record.order, *learnt, *movers, *colours_in_play(record, file.options)]
    return tuple(dict.fromkeys(seen)) or record.variant.colours


def _fit_to_pentobi(record: Record, order: tuple[Colour, ...]) -> Seating | None:
    """The seating in which the first player is Pentobi's first, and each starts where it should."""
    start, moves = record.as_played()
    if start.occupied:
        return None
    variant, first_pieces = record.variant, {move.colour: move.mask for move in reversed(moves)}
    for renamed in permutations(variant.colours):
        colours = dict(zip(variant.colours, renamed, strict=True))
        slots = [variant.colours.index(colours[colour]) for colour in order]
        if slots[0] != 0 or slots != sorted(slots):
            continue
        for seating in (Seating(quarters, colours) for quarters in range(4)):
            if all(
                seating.cells(mask, variant.size) & variant.conventional_starts[colours[colour]]
                for colour, mask in first_pieces.items()
            ):
                return seating
    return None


def _game_for(file: GameFile, seating: Seating, order: tuple[Colour, ...]) -> SgfGame:
    """The game whose players are these sides, or else the one with a player for each colour."""
    variant = file.record.variant
    sides = {
        frozenset(seating.colours[colour] for colour in side)
        for side in named_sides(file.options, variant)
    }
    games = [game for game in SGF_GAMES if game.variant == variant]
    if len(order) < len(variant.colours):
        return games[0]
    return next((g for g in games if sides == set(map(frozenset, g.players.values()))), games[0])


def _players(file: GameFile, game: SgfGame, to_table: Seating) -> Properties:
    def name_for(colours: tuple[Colour, ...]) -> list[str]:
        names = (file.players.get(to_table.colours[colour], "") for colour in colours)
        joined = " & ".join(dict.fromkeys(filter(None, names)))
        return [joined] if joined else []

    return {key: name_for(colours) for key, colours in game.players.items()}


def _true_colours(notes: Notes, game: SgfGame) -> list[str]:
    """A comment for a person who opens the file in Pentobi."""
    true = notes.seating.colours
    if not notes.names and all(ours == theirs for ours, theirs in true.items()):
        return []
    seats = [
        f"{key} was {tile_name(true[colour], notes.names)}"
        for colour, key in game.keys.items()
        if true[colour] in notes.order
    ]
    return [f"At the table, colour {', '.join(seats)}."]


def _setup(record: Record, order: tuple[Colour, ...], game: SgfGame) -> Properties:
    pieces = {
        f"A{key}": [
            format_cells(part, game.variant.size)
            for piece in record.placed.pieces
            if piece.colour == colour
            for part in regions(piece.mask)
        ]
        for colour, key in game.keys.items()
    }
    able = (colour for colour in order if colour not in record.placed.blocked)
    due = record.to_move if record.to_move in order else next(able, order[0])
    return pieces | {"PL": [game.keys[due or order[0]]]}
