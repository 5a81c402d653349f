"""What happens at the table in a filmed game, and what a referee ought to say about it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from blocksight.engine.blokus import PIECES, Bitboard, Move, Rule, Variant
from blocksight.engine.blokus.bitboard import edge_neighbours
from blocksight.engine.blokus.game import GameState
from blocksight.engine.blokus.moves import open_corners, placements, room_for
from blocksight.engine.blokus.progress import FEW_PLACEMENTS
from training.blokus.playout import position_after

TAKE_BACK = "take-back"
MISHAPS = (
    Rule.EDGE_CONTACT,
    Rule.NO_CORNER_CONTACT,
    Rule.DUPLICATE_PIECE,
    Rule.NO_START_CORNER,
    Rule.OUT_OF_TURN,
    Rule.ILLEGAL_PASS,
    Rule.PIECE_MOVED,
    TAKE_BACK,
)


class Call(NamedTuple):
    event: str
    colour: str
    cells: Bitboard
    rule: str | None = None


@dataclass(frozen=True)
class Beat:
    """A hand goes to `touched`, and leaves the board with `pieces` on it."""

    pieces: tuple[Move, ...]
    touched: Bitboard
    calls: tuple[Call, ...]


@dataclass(frozen=True)
class _Moment:
    state: GameState
    played: tuple[Move, ...]
    to_come: Sequence[Move]
    rng: Random


def script(
    rng: Random, variant: Variant, moves: Sequence[Move], mishaps: Sequence[str] = ()
) -> list[Beat]:
    """The legal game `moves`, with each mishap made and mended once, if the game allows it."""
    states = [GameState.new(variant, tuple(dict.fromkeys(move.colour for move in moves)))]
    for move in moves:
        states.append(states[-1].after(move))
    planted: dict[int, list[Beat]] = {}
    for mishap in mishaps:
        for at in rng.sample(range(len(moves)), len(moves)):
            moment = _Moment(states[at], tuple(moves[:at]), moves[at:], rng)
            if at not in planted and (beats := list(_PLOTS[mishap](moment))):
                planted[at] = beats
                break
    beats = []
    for at, move in enumerate(moves):
        beats += planted.get(at, [])
        beats.append(Beat(tuple(moves[: at + 1]), move.mask, (Call("move", *move),)))
    return beats


def _laid_and_taken_back(moment: _Moment, move: Move, *calls: Call) -> Iterator[Beat]:
    yield Beat((*moment.played, move), move.mask, calls)
    yield Beat(moment.played, move.mask, (Call("takeback", *move),))


def _misplaced(rule: Rule) -> Callable[[_Moment], Iterator[Beat]]:
    def plot(moment: _Moment) -> Iterator[Beat]:
        colour, position = moment.to_come[0].colour, moment.state.position
        own, free = position.cells_of(colour), position.variant.board & ~position.occupied
        if bool(own) == (rule is Rule.NO_START_CORNER):
            return
        targets = {
            Rule.EDGE_CONTACT: edge_neighbours(own),
            Rule.DUPLICATE_PIECE: open_corners(position, colour),
        }.get(rule, room_for(position, colour))
        masks = placements(free, targets & free, moment.rng.sample(PIECES, 4))
        for mask in moment.rng.sample(masks, min(len(masks), 30)):
            foul = moment.state.why_illegal(move := Move(colour, mask))
            # In Duo the grid alone does not show which two start squares are the marked ones.
            if foul and foul.rule == rule and (own or not mask & position.variant.any_start):
                yield from _laid_and_taken_back(moment, move, Call("foul", colour, mask, rule))
                return

    return plot


def _skipped(rule: Rule) -> Callable[[_Moment], Iterator[Beat]]:
    """The next player moves early. The order is known only once somebody has played twice."""

    def plot(moment: _Moment) -> Iterator[Beat]:
        state = moment.state
        if len(moment.played) <= len(state.order) or len(moment.to_come) < 2:
            return
        due, early = moment.to_come[:2]
        has_few = len(state.legal_moves(due.colour)) <= FEW_PLACEMENTS
        foul = state.why_illegal(early)
        if not foul or foul.rule != Rule.OUT_OF_TURN or has_few != (rule is Rule.ILLEGAL_PASS):
            return
        if state.after(due).to_move != early.colour:
            return
        others = [c for c in state.order if c not in (due.colour, early.colour)]
        if any(state.can_move(c) != state.after(due).can_move(c) for c in others):
            return  # a third colour would be skipped too
        calls = [Call("foul", *early, rule)]
        if has_few:
            calls = [Call("foul", due.colour, 0, rule), Call("move", *early)]
        yield from _laid_and_taken_back(moment, early, *calls)

    return plot


def _piece_moved(moment: _Moment) -> Iterator[Beat]:
    """An old piece is removed or shifted, and put back."""
    if len(moment.played) < 2 * len(moment.state.order):
        return
    piece = moment.rng.choice(moment.played[:-2])
    rest = tuple(move for move in moment.played if move != piece)
    position = position_after(rest, moment.state.position.variant)
    near = placements(room_for(position, piece.colour), piece.mask, {piece.piece or PIECES[0]})
    elsewhere = [mask for mask in near if mask != piece.mask]
    mask = moment.rng.choice(elsewhere) if elsewhere and moment.rng.random() < 0.6 else 0
    cells, shifted = piece.mask | mask, (Move(piece.colour, mask),) if mask else ()
    yield Beat((*rest, *shifted), cells, (Call("foul", piece.colour, cells, Rule.PIECE_MOVED),))
    yield Beat(moment.played, cells, (Call("takeback", piece.colour, cells),))


def _take_back(moment: _Moment) -> Iterator[Beat]:
    move = moment.rng.choice(moment.state.legal_moves(moment.to_come[0].colour))
    is_last = not moment.state.after(move).to_move  # then only a person can take it back
    if len(moment.played) > len(moment.state.order) and not is_last:
        yield from _laid_and_taken_back(moment, move, Call("move", *move))


_PLOTS: dict[str, Callable[[_Moment], Iterator[Beat]]] = {
    **{rule: _misplaced(Rule(rule)) for rule in MISHAPS[:4]},
    Rule.OUT_OF_TURN: _skipped(Rule.OUT_OF_TURN),
    Rule.ILLEGAL_PASS: _skipped(Rule.ILLEGAL_PASS),
    Rule.PIECE_MOVED: _piece_moved,
    TAKE_BACK: _take_back,
}
