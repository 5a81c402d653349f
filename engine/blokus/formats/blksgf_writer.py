"""Write Pentobi's .blksgf, which fixes each colour's corner and turn as real tables do not."""

from dataclasses import replace
from itertools import permutations

from blocksight.engine.blokus.bitboard import regions
from blocksight.engine.blokus.formats.blksgf_games import SGF_GAMES, SgfGame
from blocksight.engine.blokus.formats.blksgf_notes import PROPERTY, Notes, format_notes
from blocksight.engine.blokus.formats.sgf import format_sgf
from blocksight.engine.blokus.game import GameState
from blocksight.engine.blokus.judge import named_sides
from blocksight.engine.blokus.notation import format_cells
from blocksight.engine.blokus.record import Record, Seating
from blocksight.engine.blokus.rules import tile_name
from blocksight.engine.blokus.variant import Colour

MIME_TYPE = "application/x-blokus-sgf"

Properties = dict[str, list[str]]


def write_blksgf(record: Record) -> str:
    """The moves, turned and recoloured to fit Pentobi; `read_blksgf` undoes both.

    A game that cannot be made to fit, such as one played anticlockwise or joined half-way, is
    written as a set-up of its last position.
    """
    variant = record.setup.variant
    end = _end_of(record)
    options = replace(record.options, single_last={**record.options.single_last, **end.single_last})
    fitted = _fit_to_pentobi(record)
    seating = fitted or Seating(0, {colour: colour for colour in variant.colours})
    game = _game_for(record, seating)
    notes = Notes(seating.inverse(), record.in_play, options, dict(record.names))
    root = {
        "GM": [game.name],
        "CA": ["UTF-8"],
        **_players(record, game, notes.seating),
        "GC": _true_colours(record, notes.seating, game),
        PROPERTY: format_notes(notes, variant),
    }
    if fitted is None:
        return format_sgf([root | _setup(end, game)])
    moves = (seating.move(move, variant.size) for move in record.moves if not move.is_pass)
    nodes = ({game.keys[move.colour]: [format_cells(move.mask, variant.size)]} for move in moves)
    return format_sgf([root, *nodes])


def _end_of(record: Record) -> GameState:
    state = GameState(record.setup, record.in_play, record.in_play[0])
    for move in record.moves:
        state = state.after(move)
    return state


def _fit_to_pentobi(record: Record) -> Seating | None:
    """The seating in which the first player is Pentobi's first, and each starts where it should."""
    if record.setup.occupied:
        return None
    variant, order = record.setup.variant, record.in_play
    first_pieces = {move.colour: move.mask for move in reversed(record.moves) if move.mask}
    slot = variant.colours.index
    for renamed in permutations(variant.colours):
        colours = dict(zip(variant.colours, renamed, strict=True))
        slots = [slot(colours[colour]) for colour in order]
        if slots[0] != 0 or slots != sorted(slots):
            continue
        for seating in (Seating(quarters, colours) for quarters in range(4)):
            if all(
                seating.cells(mask, variant.size) & variant.conventional_starts[colours[colour]]
                for colour, mask in first_pieces.items()
            ):
                return seating
    return None


def _game_for(record: Record, seating: Seating) -> SgfGame:
    """The game whose players are these sides, or else the one with a player for each colour."""
    variant = record.setup.variant
    sides = {
        frozenset(seating.colours[colour] for colour in side)
        for side in named_sides(record.options, variant)
    }
    games = [game for game in SGF_GAMES if game.variant == variant]
    if len(record.in_play) < len(variant.colours):
        return games[0]
    return next((g for g in games if sides == set(map(frozenset, g.players.values()))), games[0])


def _players(record: Record, game: SgfGame, to_table: Seating) -> Properties:
    def name_for(colours: tuple[Colour, ...]) -> list[str]:
        names = (record.players.get(to_table.colours[colour], "") for colour in colours)
        joined = " & ".join(dict.fromkeys(filter(None, names)))
        return [joined] if joined else []

    return {key: name_for(colours) for key, colours in game.players.items()}


def _true_colours(record: Record, to_table: Seating, game: SgfGame) -> list[str]:
    """For a person who opens the file in Pentobi."""
    if not record.names and all(ours == theirs for ours, theirs in to_table.colours.items()):
        return []
    seats = [
        f"{key} was {tile_name(to_table.colours[colour], record.names)}"
        for colour, key in game.keys.items()
        if to_table.colours[colour] in record.in_play
    ]
    return [f"At the table, colour {', '.join(seats)}."]


def _setup(end: GameState, game: SgfGame) -> Properties:
    position = end.position
    pieces = {
        f"A{key}": [
            format_cells(piece, game.variant.size) for piece in regions(position.cells_of(colour))
        ]
        for colour, key in game.keys.items()
    }
    return pieces | {"PL": [game.keys[end.to_move or end.due]]}
