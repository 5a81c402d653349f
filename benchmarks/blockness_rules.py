"""Check the Block Ness rules against brute force: `python -m benchmarks.blockness_rules`.

The check here shares nothing with the engine's move generator. It tries every piece in every pair
of holes, and compares the new segment with each old one as intervals on the lattice.
"""

import argparse
import time
from collections.abc import Iterator
from random import Random

from blocksight.engine.blockness import (
    Arch,
    End,
    Hole,
    Move,
    OverOwnEnd,
    Position,
    Rules,
    default_kit,
    legal_moves,
    play_out,
)
from blocksight.engine.blockness.audit import audit
from blocksight.engine.blockness.hints import hint
from blocksight.engine.blockness.playout import low_pieces_first
from training.blockness.kits import random_kit
from training.blockness.playout import any_move, position_after

Box = tuple[Hole, Hole]


def overlap(one: Box, other: Box) -> bool:
    return all(one[0][axis] <= other[1][axis] and other[0][axis] <= one[1][axis] for axis in (0, 1))


def brute_force_moves(position: Position, colour: str, rules: Rules) -> set[Move]:
    placed = [arch for arch in position.arches if arch.colour == colour]
    pieces = [(piece.length, piece.height) for piece in rules.kit.sets[colour].pieces]
    for arch in placed:
        (top, left), (bottom, right) = arch.holes
        pieces.remove((bottom - top + right - left, arch.height))
    marks = "234"[: rules.players - 1] if placed else "2"
    lake = rules.kit.lake
    holes = {(r, c) for r, row in enumerate(lake) for c, mark in enumerate(row) if mark in marks}
    moves: set[Move] = set()
    for length, height in set(pieces if placed else pieces[:1]):
        for row, column in holes:
            for second in ((row + length, column), (row, column + length)):
                if second in holes:
                    box = ((row, column), second)
                    moves.update(_ways_to_play(position, colour, box, height, rules))
    return moves


def _ways_to_play(
    position: Position, colour: str, box: Box, height: int, rules: Rules
) -> Iterator[Move]:
    for near, far in (box, box[::-1]):
        if colour in position.heads:
            ends = [
                end
                for end, at in ((End.HEAD, position.heads), (End.TAIL, position.tails))
                if (at[colour][0] - near[0]) ** 2 + (at[colour][1] - near[1]) ** 2 == 1
            ]
        else:
            ends = [End.HEAD]
        for end in ends:
            if _clears_arches(position, box, height) and _clears_ends(
                position, colour, box, end, rules.over_own_end
            ):
                yield Move(Arch(colour, box, height), end, far)


def _clears_arches(position: Position, box: Box, height: int) -> bool:
    return not any(
        old.height >= height or any(overlap(old.holes, (foot, foot)) for foot in box)
        for old in position.arches
        if overlap(old.holes, box)
    )


def _clears_ends(position: Position, colour: str, box: Box, end: End, option: OverOwnEnd) -> bool:
    passable = {
        OverOwnEnd.ALLOWED: [position.heads.get(colour), position.tails.get(colour)],
        OverOwnEnd.IF_MOVED: [(position.heads if end == "head" else position.tails).get(colour)],
        OverOwnEnd.FORBIDDEN: [],
    }[option]
    everyones = [*position.heads.values(), *position.tails.values()]
    return not any(overlap(box, (at, at)) for at in everyones if at not in passable)


def check_game(seed: int) -> tuple[int, list[str]]:
    """Play one game by brute force. Returns the turns compared, and each disagreement."""
    rng = Random(seed)
    kit = random_kit(rng) if seed % 2 else default_kit()
    rules = Rules(kit, rng.choice((2, 3, 4)), rng.choice(list(OverOwnEnd)))
    colours = rng.sample(kit.colours, rules.players)
    player = rng.choice((any_move, low_pieces_first))
    position, turns, skips, faults = Position(), 0, 0, []
    while skips < len(colours):
        colour = colours[turns % len(colours)]
        expected = sorted(brute_force_moves(position, colour, rules))
        if sorted(legal_moves(position, colour, rules)) != expected:
            faults.append(f"seed {seed}, turn {turns}: the legal moves differ")
        turns, skips = turns + 1, 0 if expected else skips + 1
        if expected:
            position = position.after(player(position, expected, rng))
    if audit(position, rules) or audit(position, None, rules.over_own_end):
        faults.append(f"seed {seed}: the audit accuses a legal game")
    return turns, faults


def hints_lead(seed: int) -> int:
    """Segments that the hints place beyond a player who saves tall pieces but looks no further."""
    rules = Rules(default_kit(), players=2)
    rng = Random(seed)
    colours = rng.sample(rules.kit.colours, 2)
    hinted, other = colours[seed % 2], colours[1 - seed % 2]

    def player(position: Position, moves: list[Move], rng: Random) -> Move:
        advice = hint(position, hinted, rules) if moves[0].colour == hinted else None
        return advice.move if advice else low_pieces_first(position, moves, rng)

    final = position_after(play_out(rules, colours, rng, player))
    return len(final.arches_of(hinted)) - len(final.arches_of(other))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--hint-games", type=int, default=100)
    args = parser.parse_args()
    results = [check_game(seed) for seed in range(args.games)]
    faults = [fault for _, found in results for fault in found]
    turns = sum(count for count, _ in results)
    print(*faults, f"{args.games} games, {turns} turns: {len(faults)} disagreements", sep="\n")
    started = time.process_time()
    leads = [hints_lead(seed) for seed in range(args.hint_games)]
    print(
        f"hints placed more segments in {sum(lead > 0 for lead in leads)} of {len(leads)} games, "
        f"fewer in {sum(lead < 0 for lead in leads)} ({time.process_time() - started:.0f} s)"
    )
    return 1 if faults else 0


if __name__ == "__main__":
    raise SystemExit(main())
