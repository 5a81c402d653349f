"""Follow rendered Block Ness games move by move: `python -m benchmarks.blockness_live`.

Each game has its own kit, and one picture after each move, from the renderer that training uses.
The camera shifts a little every time, and the box is turned once. Somewhere in each game one foul
is made and then put right, and somewhere else a head or tail is forgotten for a turn. Odd games are
followed with their kit, and even ones without.
"""

import argparse
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.blockness_photos import frame_change, moved_arch, moved_hole
from blocksight.calibration.profile import Profile
from blocksight.engine.blockness import Arch, End, Kit, Move, Position, Rules, legal_moves
from blocksight.engine.blockness.fouls import Rule, why_illegal
from blocksight.engine.blockness.position import DIRECTIONS
from blocksight.engine.blockness.rules import can_move, pieces_left
from blocksight.engine.errors import NoBoardError
from blocksight.referee import Referee
from blocksight.vision.blockness import tracking
from blocksight.vision.blockness.detect.view import LakeView, view_lake
from blocksight.vision.photo import load_photo
from training.blockness.games import Game
from training.blockness.kits import random_game, random_kit
from training.blockness.playout import position_after
from training.blockness.render import render

FIRST_SEED = 8_000_000_000  # far from the seeds that training uses
GAMES = 500, 560  # the referee was tuned on some of those before
OFF_CORNER = 20  # degrees that the camera stands from one of the box's diagonals, at most
HEAD_ROOM = 1.2  # pitches above an end, for an arch to pass over what stands there
# `hole-taken` cannot be built in plastic.
ANY_SET = (Rule.PASSES_UNDER, Rule.OVER_END, Rule.BROKEN_CHAIN, Rule.PIECE_MOVED)
OWN_SET = (Rule.NOT_IN_SET, Rule.OUTSIDE_LAKE, Rule.WRONG_START, Rule.OUT_OF_TURN)


class Mishap(NamedTuple):
    rule: Rule
    after: int
    """It is shown after this many moves."""
    position: Position


@dataclass(frozen=True)
class Script:
    seed: int
    kit: Kit
    has_kit: bool
    moves: Sequence[Move]
    foul: Mishap
    forgotten_end: Mishap

    def scenes(self) -> Iterator[tuple[Position, Rule | None]]:
        """Each position in turn, with the foul that should be called on it."""
        for count in range(len(self.moves) + 1):
            position = position_after(self.moves[:count])
            yield position, None
            if count == self.foul.after:
                yield from ((self.foul.position, self.foul.rule), (position, None))
            if count == self.forgotten_end.after:
                yield self.forgotten_end.position, self.forgotten_end.rule


@dataclass(frozen=True)
class Result:
    is_exact: bool
    """Colour, holes, height and end of every move, in order."""
    is_exact_but_for_heights: bool
    called: set[Rule]
    false_alarms: int
    seconds: list[float]


def script_for(number: int) -> Script:
    """The first seeded game in which this number's kind of foul can be built."""
    has_kit = bool(number % 2)
    kinds = (*OWN_SET, *ANY_SET) if has_kit else ANY_SET
    rule = kinds[number // 2 % len(kinds)]
    rng = Random(FIRST_SEED + number)
    while True:
        kit = random_kit(rng)
        rules, moves = random_game(rng, kit)
        as_refereed = Rules(kit, rules.players)  # passing over one's own end is no foul
        counts = range(2 * rules.players, len(moves) - 1)
        foul = _mishap(rule, moves, [1] if rule is Rule.WRONG_START else counts, as_refereed, rng)
        apart = [count for count in counts if foul and abs(count - foul.after) > 1]
        if foul and (end := _mishap(Rule.MISPLACED_END, moves, apart, as_refereed, rng)):
            return Script(FIRST_SEED + number, kit, has_kit, moves, foul, end)


def _mishap(
    rule: Rule, moves: Sequence[Move], counts: Sequence[int], rules: Rules, rng: Random
) -> Mishap | None:
    for count in rng.sample(counts, len(counts)):
        if ways := list(_fouls(rule, moves, count, rules)):
            return Mishap(rule, count, rng.choice(ways))
    return None


def _fouls(rule: Rule, moves: Sequence[Move], count: int, rules: Rules) -> Iterator[Position]:
    before, due, last = position_after(moves[:count]), moves[count], moves[count - 1]
    if rule is Rule.PIECE_MOVED:
        for move in moves[rules.players : count - rules.players]:
            rest = replace(before, arches=tuple(a for a in before.arches if a != move.arch))
            is_on_top = all(
                before.skyline[hole] == move.arch.height for hole in move.arch.footprint
            )
            if is_on_top and move.to not in before.ends_of(move.colour).values():
                yield rest
    elif rule is Rule.MISPLACED_END:
        earlier, after = position_after(moves[: count - 1]), before.after(due)
        left = earlier.ends_of(last.colour)[last.end]
        is_clear = not any(left in arch.spanned for arch in after.arches)
        if is_clear and due.colour != last.colour:
            ends = {**after.heads} if last.end is End.HEAD else {**after.tails}
            ends[last.colour] = left
            yield replace(after, heads=ends) if last.end is End.HEAD else replace(after, tails=ends)
    elif rule is Rule.OUT_OF_TURN:
        if due.colour != last.colour and can_move(before, due.colour, rules):
            yield from map(before.after, legal_moves(before, last.colour, rules))
    else:
        for move in _attempts(before, due.colour, rules, any_piece=rule is Rule.NOT_IN_SET):
            violation = why_illegal(before, move, rules)
            if violation and violation.rule is rule and _is_clear_case(before, move, rule, rules):
                yield before.after(move)


def _attempts(position: Position, colour: str, rules: Rules, any_piece: bool) -> Iterator[Move]:
    pieces = set(pieces_left(position, colour, rules.kit))
    if any_piece:
        pieces = {piece for each in rules.kit.sets.values() for piece in each.pieces}
    ends = position.ends_of(colour) or {End.HEAD: min(rules.start_zone)}
    around = list(product(range(-2, 3), repeat=2))
    for (end, at), step, way, piece in product(ends.items(), around, DIRECTIONS, sorted(pieces)):
        near = (at[0] + step[0], at[1] + step[1])
        far = (near[0] + way[0] * piece.length, near[1] + way[1] * piece.length)
        if {near, far} <= rules.kit.holes:
            yield Move(Arch(colour, (near, far), piece.height), end, far)


def _is_clear_case(position: Position, move: Move, rule: Rule, rules: Rules) -> bool:
    """It can be built without plastic passing through plastic, and no telling makes it legal."""
    arch, feet = move.arch, {foot for each in position.arches for foot in each.holes}
    for other in position.arches:
        lower, upper = sorted((arch, other), key=lambda each: each.height)
        meet = set(arch.footprint) & set(other.footprint)
        if meet and (lower.height == upper.height or meet & set(upper.holes)):
            return False
    if move.to in position.skyline or feet & set(arch.holes):
        return False
    for hole in (*position.heads.values(), *position.tails.values()):
        under = position.skyline[hole]
        room = rules.kit.top_in_pitches(arch.height) - rules.kit.top_in_pitches(under)
        if hole in arch.spanned and (rule is not Rule.OVER_END or room < HEAD_ROOM):
            return False
    tellings = (Move(arch, end, to) for end in End for to in arch.holes)
    return all(why_illegal(position, each, rules) for each in tellings)


def views_of(script: Script, off_corner: float) -> Iterator[LakeView | None]:
    """What the nets make of each scene; None where they find no lake."""
    rng = Random(script.seed)
    tilt, turn_at = rng.uniform(25, 50), rng.randrange(4, 14)
    headings = [
        45 + 90 * side + rng.uniform(-off_corner, off_corner) for side in rng.sample(range(4), 2)
    ]
    for number, (position, _) in enumerate(script.scenes()):
        heading = headings[number >= turn_at] + rng.uniform(-2, 2)
        scene = Game(script.seed, script.kit, position).scene(tilt + rng.uniform(-1, 1), heading)
        try:
            yield view_lake(load_photo(render(scene).bgr))
        except NoBoardError:
            yield None


def cached_views(script: Script, off_corner: float, cache: Path | None) -> list[LakeView | None]:
    file = cache and cache / f"{script.seed}-{off_corner:g}.pickle"
    if file and file.exists():
        return list(pickle.loads(file.read_bytes()))
    views = list(views_of(script, off_corner))
    if file:
        file.write_bytes(pickle.dumps(views))
    return views


def follow(script: Script, views: Sequence[LakeView | None], note: Callable[[str], None]) -> Result:
    referee = Referee(
        "blockness", Profile().with_set("blockness", script.kit if script.has_kit else None)
    )
    called, false_alarms, seconds = set(), 0, []
    for number, ((_, planted), view) in enumerate(zip(script.scenes(), views, strict=True)):
        if view is None:
            continue
        started = time.process_time()
        with patch.object(tracking, "view_lake", return_value=view):
            events = referee.see_photo(view.photo)
        seconds.append(time.process_time() - started)
        note(f"  {number} {planted or ''}: " + " | ".join(event.message for event in events))
        rules = [event.keys["rule"] for event in events if event.name == "foul"]
        if planted and planted in rules:
            called.add(planted)
        false_alarms += len(rules) - (planted in rules)
    moves = referee.game.record.moves if referee.game else ()
    return Result(*_marks(script, moves), called, false_alarms, seconds)


def _marks(script: Script, moves: Sequence[Move]) -> tuple[bool, bool]:
    """Without a kit, a level that no segment stands on cannot be known, so ranks are compared."""
    change = frame_change(position_after(script.moves), position_after(moves))
    read = [Move(moved_arch(m.arch, change), m.end, moved_hole(m.to, change)) for m in moves]
    paths = [[(m.colour, m.near_foot, m.to, m.end) for m in each] for each in (script.moves, read)]
    heights = [[move.arch.height for move in each] for each in (script.moves, read)]
    if not script.has_kit:
        heights = [[sorted({*each}).index(height) for height in each] for each in heights]
    return paths[0] == paths[1] and heights[0] == heights[1], paths[0] == paths[1]


def _in_a_word(result: Result) -> str:
    return "exact" if result.is_exact else "HEIGHTS" if result.is_exact_but_for_heights else "WRONG"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, nargs=2, default=GAMES, metavar=("FROM", "BEFORE"))
    parser.add_argument("--verbose", action="store_true", help="print every event")
    parser.add_argument("--off-corner", type=float, default=OFF_CORNER, help="45 is from any side")
    parser.add_argument("--cache", type=Path, metavar="FOLDER", help="keep the nets' output here")
    args = parser.parse_args()
    results = []
    for number in range(*args.games):
        script = script_for(number)
        views = cached_views(script, args.off_corner, args.cache)
        results.append(result := follow(script, views, print if args.verbose else lambda _: None))
        mishaps = ", ".join(
            f"{rule} after move {after} {'called' if rule in result.called else 'MISSED'}"
            for rule, after, _ in (script.foul, script.forgotten_end)
        )
        print(
            f"game {number}, {'kit' if script.has_kit else 'no kit'}, {len(script.moves)} moves: "
            f"{_in_a_word(result)}, {mishaps}, {result.false_alarms} false alarms",
            flush=True,
        )
    print(
        f"{sum(each.is_exact for each in results)} of {len(results)} games exact "
        f"({sum(each.is_exact_but_for_heights for each in results)} apart from heights)\n"
        f"{sum(len(each.called - {Rule.MISPLACED_END}) for each in results)} fouls called\n"
        f"{sum(Rule.MISPLACED_END in each.called for each in results)} forgotten ends called\n"
        f"{sum(each.false_alarms for each in results)} false alarms\n"
        f"{median(s for each in results for s in each.seconds):.2f} s of CPU a picture, "
        "after the nets"
    )


if __name__ == "__main__":
    main()
