"""How strong and how quick hints are: they play one colour against three largest-piece-first
players, from each seat in turn. Scoring is advanced, and a shared first place is not a win.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from blocksight.engine.blokus import (
    CLASSIC,
    Colour,
    Move,
    Position,
    largest_first,
    playout,
    position_after,
)
from blocksight.engine.blokus.hint import suggest
from blocksight.engine.blokus.pieces import SINGLE
from blocksight.engine.blokus.playout import Player
from blocksight.engine.blokus.scoring import score

TARGET_WIN_RATE = 0.8
TARGET_SECONDS = 1.0


@dataclass
class HintPlayer:
    seconds: list[float] = field(default_factory=list)

    def __call__(self, position: Position, moves: Sequence[Move], rng: Random) -> Move:
        colour = moves[0].colour
        began = time.process_time()
        suggestion = suggest(position, colour, start=CLASSIC.conventional_starts[colour])
        self.seconds.append(time.process_time() - began)
        assert suggestion is not None and suggestion.move in moves
        return suggestion.move


def margin(seed: int, hinted: HintPlayer) -> int:
    """The hinted colour's lead over the best of the others, in one game."""
    ours = CLASSIC.colours[seed % len(CLASSIC.colours)]
    players: dict[Colour, Player] = dict.fromkeys(CLASSIC.colours, largest_first)
    moves = playout(Random(seed), player=players | {ours: hinted})
    position, last_piece = position_after(moves), {move.colour: move.piece for move in moves}
    scores = {c: score(position, c, single_last=last_piece[c] is SINGLE) for c in CLASSIC.colours}
    return scores.pop(ours) - max(scores.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    games = parser.parse_args().games
    hinted = HintPlayer()
    margins = [margin(seed, hinted) for seed in range(games)]
    wins, slowest = sum(lead > 0 for lead in margins), max(hinted.seconds)
    print(f"won {wins} of {games} games; mean lead {statistics.mean(margins):.1f} points")
    print(
        f"CPU time for a hint: median {statistics.median(hinted.seconds):.2f} s, "
        f"slowest of {len(hinted.seconds)} {slowest:.2f} s"
    )
    return 0 if wins >= TARGET_WIN_RATE * games and slowest <= TARGET_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())
