"""How strong and how quick hints are: python -m benchmarks.hints CHECKOUT

They play the hints of CHECKOUT, a clone of this project at commit 690a41b, on each side in turn.
The first piece of each colour is random, so that the games differ. On the large board each side
plays two colours. A tie is not a win.
"""

import argparse
import sys
import time
from collections.abc import Sequence
from importlib import import_module
from random import Random
from statistics import fmean, median

from blocksight.engine.blokus import VARIANTS, Move, Position, Variant, largest_first, playout
from blocksight.engine.blokus.hint import suggest
from blocksight.engine.blokus.judge import judge
from blocksight.engine.blokus.record import Record
from blocksight.engine.options import Options


def earlier_hint(position: Position, move: Move, partners: Sequence[str]) -> Move:
    """For the colour of `move`. That release had `engine` as a package of its own."""
    old, start = import_module("engine.blokus"), position.variant.conventional_starts[move.colour]
    found = import_module("engine.blokus.hint").suggest(
        old.Position.from_rows(position.rows()),
        old.Colour(move.colour),
        start=start,
        partners=[*map(old.Colour, partners)],
    )
    return Move(move.colour, found.move.mask)


def lead(seed: int, variant: Variant, seconds: list[float]) -> int:
    """Of today's hints, in points, in one game."""
    ours, theirs = variant.colours[seed % 2 :: 2], variant.colours[1 - seed % 2 :: 2]
    options = Options(sides=(ours, theirs))

    def player(position: Position, moves: Sequence[Move], rng: Random) -> Move:
        colour, began = moves[0].colour, time.process_time()
        if not position.cells_of(colour):
            return largest_first(position, moves, rng)
        if colour in theirs:
            return earlier_hint(position, moves[0], [each for each in theirs if each != colour])
        found = suggest(Record(position, starts=variant.conventional_starts), colour, options)
        seconds.append(time.process_time() - began)
        assert found and found.move in moves
        return found.move

    game = Record(Position.empty(variant)).with_moves(playout(Random(seed), variant, player=player))
    own, other = judge(game, options).sides
    return own.score - other.score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout")
    parser.add_argument("--game", choices=VARIANTS, default="duo")
    parser.add_argument("--games", type=int, default=100)
    args, seconds = parser.parse_args(), list[float]()
    sys.path.insert(0, args.checkout)
    leads = [lead(seed, VARIANTS[args.game], seconds) for seed in range(args.games)]
    print(
        f"won {sum(each > 0 for each in leads)} and tied {leads.count(0)} of {len(leads)} games; "
        f"mean lead {fmean(leads):.1f} points\n"
        f"CPU time for a hint: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s"
    )


if __name__ == "__main__":
    main()
