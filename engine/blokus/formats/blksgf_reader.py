"""Read Pentobi's .blksgf: replay the main line and every variation, and find the first foul."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from blocksight.engine.blokus.bitboard import Bitboard, edge_neighbours, regions
from blocksight.engine.blokus.formats.blksgf_games import (
    SGF_GAMES,
    GameFile,
    Seating,
    SgfGame,
    board_digest,
)
from blocksight.engine.blokus.formats.blksgf_notes import PROPERTY, Notes, parse_notes
from blocksight.engine.blokus.formats.records import MAX_MOVES, record_from
from blocksight.engine.blokus.formats.sgf import Node, bad_record, parse_sgf
from blocksight.engine.blokus.game import GameState
from blocksight.engine.blokus.moves import Move, start_squares
from blocksight.engine.blokus.notation import parse_cells
from blocksight.engine.blokus.record import IllegalMove, Record
from blocksight.engine.blokus.rules import why_illegal
from blocksight.engine.blokus.variant import DUO, Colour
from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field
from blocksight.engine.options import Options
from blocksight.engine.verdict import Violation

# Older files name a move by the colour of Pentobi's pieces, which in Duo are blue and green.
_OLD_KEYS = {colour.name: colour for colour in Colour}
_OLD_DUO_KEYS = {"BLUE": Colour.BLUE, "GREEN": Colour.YELLOW, "1": Colour.BLUE, "2": Colour.YELLOW}
_ANY_MOVE_KEY = {"1", "2", "3", "4", "B", "W", *_OLD_KEYS}


def read_blksgf(text: str) -> list[GameFile]:
    """One for each game in the file; nearly always there is one.

    A record holds the main line, and cites the first illegal move of that or else of any variation.
    Raises `bad-record`, `unknown-game`, `newer-format` or `too-large`.
    """
    roots, tail_line = parse_sgf(text)
    return [replace(_Reader(root).game_file(), tail_line=tail_line) for root in roots]


@dataclass(frozen=True)
class _Line:
    """One line of play, as far as a node."""

    setup: GameState
    state: GameState
    moves: tuple[Move, ...] = ()
    """From `setup` to `state`."""
    number: int = 0
    anyone_may_move: bool = False
    """A set-up has not said who is next."""
    placed: int = 0
    """How many of the `number` moves were not passes."""
    earlier: "_Line | None" = None
    """The play that the last set-up broke off."""

    def with_turn(self, due: Colour, order: tuple[Colour, ...] = ()) -> "_Line":
        state = replace(self.state, due=due, order=order or self.state.order)
        setup = self.setup if self.moves else state
        return replace(self, setup=setup, state=state, anyone_may_move=False)

    def ready_for(self, move: Move) -> "_Line":
        """A colour that was left in the box joins in, as Pentobi lets it."""
        order, colour = self.state.order, move.colour
        if colour not in order:
            at = order.index(self.state.due)
            return self.with_turn(colour, (*order[:at], colour, *order[at:]))
        return self.with_turn(colour) if self.anyone_may_move else self

    def after(self, move: Move) -> "_Line":
        """Passes, and moves that add nothing to the board, are counted but not kept."""
        state = self.state.after(move)
        moves = self.moves if state.position == self.state.position else (*self.moves, move)
        number, placed = self.number + 1, self.placed + bool(move.mask)
        if placed > MAX_MOVES:
            message = f"The record has over {MAX_MOVES} moves, and a game has at most 84."
            raise BlocksightError("too-large", f"{message} Save one game to a record.")
        return replace(
            self, state=state, moves=moves, number=number, placed=placed, anyone_may_move=False
        )


class _Reader:
    def __init__(self, root: Node) -> None:
        self.root = root
        self.game = _game_named(root)
        self.variant = self.game.variant
        self.notes = self._notes()
        self.seating = self.notes.seating
        keys = _OLD_DUO_KEYS if self.variant is DUO else _OLD_KEYS
        keys = keys | {key: colour for colour, key in self.game.keys.items()}
        self.colour_of = {key: self.seating.colours[colour] for key, colour in keys.items()}

    def game_file(self) -> GameFile:
        opening = self._opening()
        main_line = _Line(opening, opening)
        first_illegal, main_line_ended = None, False
        pending = [(self.root, main_line)]
        while pending:
            node, line = pending.pop()
            line, touching = self._set_up(line, node)
            if touching and not first_illegal:
                place = f"The set-up (line {node.line}): {touching.message}"
                first_illegal = IllegalMove(line.number, replace(touching, message=place))
            for move in self._moves(node):
                line = line.ready_for(move)
                if not first_illegal and (foul := line.state.why_illegal(move, self.notes.names)):
                    first_illegal = _located(foul, line.number + 1, node.line, main_line_ended)
                line = line.after(move)
            pending += [(child, line) for child in reversed(node.children)]
            if not (main_line_ended or node.children):
                main_line, main_line_ended = line, True
        return self._with_details(self._record(main_line, first_illegal))

    def _record(self, line: _Line, cited: IllegalMove | None) -> Record:
        setup, end = line.setup, line.state
        lead, before = setup.order.index(setup.due), None
        if line.earlier:
            before = self._record(line.earlier, cited)
        return Record(
            setup.position,
            names=self.notes.names,
            order=setup.order[lead:] + setup.order[:lead],
            starts={colour: end.starts[colour] for colour in end.order},
            cited=cited,
            unlisted_moves=before.unlisted_moves + len(before.batches) if before else 0,
            before_setup=before,
        ).with_moves(line.moves)

    def _with_details(self, record: Record) -> GameFile:
        options, extras = self.notes.options, dict(self.notes.extras)
        if self.notes.board not in ("", board_digest(record)):  # it has been played on
            options, extras = replace(options, stopped=False), {}
        if len(record.starts) > len(self.notes.order):
            options = replace(options, sides=None)
        if whole := extras.pop("record", ""):
            try:
                saved = Field(json.loads(whole), PROPERTY, "bad-record")
            except (ValueError, RecursionError):
                raise bad_record(self.root.line, f"{PROPERTY} is damaged. Remove it.") from None
            record = record_from(saved["position"], saved["record"], self.variant)
        players = {
            self.seating.colours[colour].value: name
            for key, colours in self.game.players.items()
            for colour in colours
            if (name := " ".join(self.root.value(key).split()))
        }
        date = re.match(r"\d{4}-\d\d-\d\d", self.root.value("DT").strip())
        title = self.root.value("GN")
        day, said = date[0] if date else "", self.notes.single_last
        return GameFile(record, options, players, title, day, extras, single_last=said)

    def _notes(self) -> Notes:
        if notes := parse_notes(self.root.properties.get(PROPERTY, ()), self.variant):
            return notes
        colours = self.variant.colours
        sides = tuple(tuple(c.value for c in side) for side in self.game.players.values())
        options = Options(sides=sides if len(sides) < len(colours) else None)
        return Notes(Seating(0, {colour: colour for colour in colours}), colours, options)

    def _opening(self) -> GameState:
        starts = {
            self.seating.colours[colour]: self.seating.cells(start, self.variant.size)
            for colour, start in self.variant.conventional_starts.items()
        }
        return GameState.new(self.variant, self._lone_player() or self.notes.order, starts)

    def _lone_player(self) -> tuple[Colour, ...]:
        """The colour of a classic game in which no other ever plays, and this one plays on."""
        nodes = [self.root]
        for node in nodes:
            nodes += node.children
        keys = (key.removeprefix("A") for node in nodes for key in node.properties)
        movers = [self.colour_of[key] for key in keys if key in self.colour_of]
        is_alone = self.variant is not DUO and len(movers) > len({*movers}) == 1
        return (movers[0],) if is_alone else ()

    def _set_up(self, line: _Line, node: Node) -> tuple[_Line, Violation | None]:
        """Each value is one piece. Also gives the foul of the first that touches its own colour."""
        position, touching = line.state.position, None
        for value in node.properties.get("AE", ()):
            cells = self._cells(value, node)
            if not any(cells in regions(own) for own in position.bitboards):
                raise bad_record(node.line, f"AE[{value[:30]}] is no whole piece of the board.")
            position = position.painted(None, cells)
        for key, colour in self.colour_of.items():
            for value in node.properties.get(f"A{key}", ()):
                cells = self._cells(value, node)
                if cells & position.occupied:
                    raise bad_record(node.line, f"The set-up piece {value[:30]!r} lies on another.")
                if len(regions(cells)) > 1:
                    raise bad_record(node.line, f"The set-up piece {value[:30]!r} is in parts.")
                if not touching and cells & edge_neighbours(position.cells_of(colour)):
                    touching = why_illegal(position, Move(colour, cells), names=self.notes.names)
                position = position.painted(colour, cells)
        if position != line.state.position:
            state = _with_setup(replace(line.state, position=position, last_pieces={}))
            earlier = line if line.moves else line.earlier
            line = _Line(state, state, (), line.number, True, line.placed, earlier)
        if "PL" in node.properties:
            due = self.colour_of.get(node.value("PL").strip().upper())
            if due is None:
                raise bad_record(node.line, "PL names no colour of this game.")
            line = line.with_turn(due) if due in line.state.order else line
        return line, touching

    def _moves(self, node: Node) -> Iterator[Move]:
        for key, values in node.properties.items():
            if key in self.colour_of:
                text = ",".join(values)  # old files have one cell a value
                mask = 0 if text.strip().lower() == "pass" else self._cells(text, node)
                yield Move(self.colour_of[key], mask)
            elif key.removeprefix("A") in _ANY_MOVE_KEY - self.colour_of.keys():
                keys = ", ".join(self.game.keys.values())
                raise bad_record(node.line, f"{self.game.name} has the colours {keys}, not {key}.")

    def _cells(self, text: str, node: Node) -> Bitboard:
        try:
            return self.seating.cells(parse_cells(text, self.variant), self.variant.size)
        except BlocksightError as error:
            raise bad_record(node.line, error.message) from None


def _with_setup(state: GameState) -> GameState:
    """A set-up may seat colours anywhere, so a colour whose start is taken may use any other."""
    position = state.position
    variant = position.variant
    order = tuple(dict.fromkeys([*state.order, *position.colours_on_board]))
    starts = dict(state.starts)
    if any(not own & starts[c] for c in order if (own := position.cells_of(c))):
        starts = {colour: start_squares(position, colour) for colour in variant.colours}
    return replace(state, order=order, starts=starts)


def _game_named(root: Node) -> SgfGame:
    name = " ".join(root.value("GM").split())
    for game in SGF_GAMES:
        if game.name.lower() == name.lower():
            return game
    found = f"This is a record of {name[:30]!r}" if name else "The record names no game (GM)"
    known = ", ".join(game.name for game in SGF_GAMES)
    raise BlocksightError("unknown-game", f"{found}. These can be read: {known}.")


def _located(foul: Violation, number: int, line: int, in_variation: bool) -> IllegalMove:
    place = f"Move {number}{' of a variation' if in_variation else ''} (line {line})"
    return IllegalMove(number, replace(foul, message=f"{place}: {foul.message}"))
