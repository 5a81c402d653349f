"""Whose turn it is. Without a kit, who is stuck can only be learnt from the play."""

from dataclasses import replace

from blocksight.engine.blockness.kit import PLAYER_COUNTS
from blocksight.engine.blockness.record import Record
from blocksight.engine.blockness.retell import seen_together
from blocksight.engine.blockness.rules import can_move
from blocksight.engine.log import EntryKind, Turn


def turn_of(record: Record) -> Turn:
    now, colours = record.now, record.position.colours
    can = {colour: now.can_move(colour) for colour in colours}
    able = [colour for colour in colours if can[colour] is not False]
    # Another's head may move out of the way, so a colour is done for only with nothing left.
    is_out = replace(now, rules=None).can_move
    done = tuple(colour for colour in colours if not able or is_out(colour) is False)
    last_turns = {each.colour: each.kind for each in now.entries if each.kind is not EntryKind.LIFT}
    skipped = tuple(c for c in able if can[c] is None and last_turns.get(c) is EntryKind.PASS)
    going = [colour for colour in able if colour not in skipped]
    looks_over = bool(able) and not any(can[c] or _seems_able(record, c) for c in going)
    turn = Turn(None, blocked=done, skipped=skipped, looks_over=looks_over)
    if not _is_order_known(record):
        return turn
    due, likely = (next((c for c in now.queue() if c in each), None) for each in (able, going))
    return replace(turn, to_move=due if due == likely else None, likely=likely, order=now.order)


def _is_order_known(record: Record) -> bool:
    order, colours = record.now.order, record.position.colours
    if set(order) != set(colours) or len(colours) < min(PLAYER_COUNTS):
        return False
    tracks = record.memory.tracks if record.memory else {}
    unordered = seen_together(record, {place: track.since for place, track in tracks.items()})
    second_moves = len(record.moves) - len(order)
    is_round_whole = second_moves > 0 or len(colours) == max(PLAYER_COUNTS)
    return bool(record.start.arches) or (is_round_whole and second_moves >= unordered - 1)


def _seems_able(record: Record, colour: str) -> bool:
    has_ends = bool(record.position.ends_of(colour))
    return not has_ends or can_move(record.position, colour, record.likely_rules)
