"""The computer's seat at a live table: it shows its move, and a person lays the piece."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from blocksight.club.store import Store, StoredGame
from blocksight.engine.errors import BlocksightError
from blocksight.engine.log import Entry, EntryKind
from blocksight.games import coach_of, display_of
from blocksight.games.protocol import Placement
from blocksight.model.game import Game
from blocksight.model.pending import as_it_lies, is_cleared, to_play
from blocksight.model.rules import Json
from blocksight.model.stamps import fingerprint

Search = Callable[[Callable[[], Placement | None]], Placement | None]
"""Makes a long call where it holds nothing else up."""


@dataclass(frozen=True)
class Offer:
    """A move that the computer wants made."""

    move: Json
    is_sure: bool = True
    """False in the first round, if a player whom nobody has named may yet go first."""
    laid: list[list[int]] | None = None
    """The cells on which its colour has been played instead, if it has."""


def colour_due(game: Game) -> tuple[str | None, bool]:
    """Whose turn it is, and whether that is sure.

    Until the play shows the order, those who are seated begin in the order of the box.
    """
    turn, box = game.turn, display_of(game.name).page_facts(game.name)["colours"]
    moves = [entry.colour for entry in game.entries if entry.kind is EntryKind.MOVE]
    is_opening = len(moves) == len(game.pieces) and len({*moves}) in (1, len(moves))
    if is_opening and not moves:
        return box[0], True
    if is_opening:
        waiting = [colour for colour in box if colour not in moves]
        seated = [c for c in waiting if c in game.computer or c in game.players]
        if seated:
            return seated[0], seated[0] == waiting[0] or bool(game.players)
        if len({*moves}) > 1 and not turn.to_move:
            return moves[0], bool(game.players)
    return turn.to_move or turn.likely, bool(turn.to_move)


def offer_at(store: Store, table_id: str, search: Search) -> Offer | None:
    """The move that waits to be made at a table. It is kept, so that every phone shows the same.

    Raises `no-kit` and `busy`.
    """
    table = store.tables.get(table_id)
    stored = store.games.get(table.game_id) if table.game_id and not table.is_left else None
    if not stored or not stored.game.computer or stored.game.is_final or is_cleared(stored.game):
        return None
    game, shown = to_play(stored.game), store.tables.offer(table_id)
    has_alerts = bool(as_it_lies(stored.game).alerts)
    if shown and not has_alerts and (laid := _laid_elsewhere(stored, game, shown)):
        return Offer(shown["move"], laid=laid)
    colour, is_sure = colour_due(game)
    if colour is None or colour not in game.computer:
        if shown:  # play has gone on, so the last piece is not asked about again
            store.tables.keep_offer(table_id, None)
        return None
    occasion = _occasion(stored, game, colour)
    if not shown or shown["occasion"] != occasion:
        if has_alerts:
            return None
        shown = {"occasion": occasion, "move": _thought(stored, game, colour, search)}
        store.tables.keep_offer(table_id, shown)
    return Offer(shown["move"], is_sure) if shown["move"] else None


def accept_as_laid(store: Store, table_id: str) -> None:
    """The players keep the computer's piece where they put it."""
    store.tables.keep_offer(store.tables.get(table_id).id, None)


def is_as_shown(move: Entry, shown: Json | None) -> bool:
    """Whether it is the move of the offer that a table keeps."""
    if not (meant := shown and shown["move"]) or move.colour != meant["colour"]:
        return False
    is_alike = all(meant.get(key, value) == value for key, value in move.details.items())
    return is_alike and sorted(map(list, move.cells)) == sorted(meant["cells"])


def _thought(stored: StoredGame, game: Game, colour: str, search: Search) -> Json | None:
    """The game's id is the seed, so that no two games go alike."""
    hint, level, seed = coach_of(game.name).hint, game.computer[colour], int(stored.id, 16)
    move = search(partial(hint, game.record, colour, game.seated, level, seed))
    if move and move.details.get("assumed"):
        message = "The computer plays only with a set that it knows. Teach it yours under Settings."
        raise BlocksightError("no-kit", message)
    return move.to_dict() if move else None


def _occasion(stored: StoredGame, game: Game, colour: str) -> str:
    """The same for as long as the computer's move would be."""
    facts = stored.id, sorted(map(repr, game.pieces)), str(colour), game.computer.get(colour)
    return fingerprint(repr(facts).encode())


def _laid_elsewhere(stored: StoredGame, game: Game, shown: Json) -> list[list[int]] | None:
    """The cells of the last move, if it took the place of the one that was shown."""
    last = next((e for e in reversed(game.entries) if e.kind is EntryKind.MOVE), None)
    if last is None or last.foul or not shown["move"] or last.colour != shown["move"]["colour"]:
        return None
    before = game.with_record(game.rules.without_move(game.record, last.cells))
    is_its_move = _occasion(stored, before, last.colour) == shown["occasion"]
    return sorted(map(list, last.cells)) if is_its_move and not is_as_shown(last, shown) else None
