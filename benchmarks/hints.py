"""How strong and how quick the computer player is: python -m benchmarks.hints 5 4

The first player is a level. The second is a level, 0 for chance, or the Python program of another
installation of blocksight, whose plain hint then plays (not in Block Ness). Each opening is played
twice, with the sides changed. In Blokus the first piece of each colour is random, and on the large
board each side plays two colours. A tie is not a win.
"""

import argparse
import json
import subprocess
import time
from collections.abc import Callable, Sequence
from random import Random
from statistics import fmean, median
from typing import Any

from blocksight.engine import blockness
from blocksight.engine.blockness import hints
from blocksight.engine.blockness.kit_format import default_kit
from blocksight.engine.blockness.playout import play_out
from blocksight.engine.blokus import VARIANTS, Move, Position
from blocksight.engine.blokus.hint import suggest
from blocksight.engine.blokus.judge import judge
from blocksight.engine.blokus.notation import parse_cells
from blocksight.engine.blokus.record import Record
from blocksight.engine.options import Options
from training.blockness.playout import position_after
from training.blokus.playout import largest_first, playout

ANSWERING = """
import blocksight, json, sys
for grid, colour, sides in map(json.loads, sys.stdin):
    print(blocksight.load("\\n".join(grid).encode(), sides=sides).hint(colour), flush=True)
"""
LAKE_RULES = blockness.Rules(default_kit(), 2)

Player = Callable[[Any, Sequence[Any], Random], Any]
"""As for either game's playouts."""


def sides_of(position: Position) -> Options:
    return Options(sides=(position.variant.colours[::2], position.variant.colours[1::2]))


def at_level(level: int, seconds: list[float]) -> Player:
    def choose(position: Any, moves: Sequence[Any], rng: Random) -> Any:
        colour, seed, began = moves[0].colour, rng.getrandbits(32), time.process_time()
        if not level:
            return rng.choice(moves)
        found: Any
        if isinstance(position, Position):
            found = suggest(Record(position), colour, sides_of(position), level, seed)
        else:
            found = hints.hint(position, colour, LAKE_RULES, (), level, seed)
        seconds.append(time.process_time() - began)
        assert found.move in moves
        return found.move

    return choose


def installed(python: str) -> Player:
    pipe = subprocess.PIPE
    other = subprocess.Popen([python, "-I", "-c", ANSWERING], stdin=pipe, stdout=pipe, text=True)

    def choose(position: Position, moves: Sequence[Move], rng: Random) -> Move:
        assert other.stdin and other.stdout
        question = position.rows(), moves[0].colour, sides_of(position).sides
        print(json.dumps(question), file=other.stdin, flush=True)
        return Move(moves[0].colour, parse_cells(other.stdout.readline(), position.variant))

    return choose


def blokus_lead(name: str, players: Sequence[Player], rng: Random) -> float:
    """Of the player who begins, in points."""
    variant = VARIANTS[name]

    def player(position: Position, moves: Sequence[Move], rng: Random) -> Any:
        colour = moves[0].colour
        own = players[variant.colours.index(colour) % 2]
        return (own if position.cells_of(colour) else largest_first)(position, moves, rng)

    game = Record(Position.empty(variant)).with_moves(playout(rng, variant, player=player))
    first, second = judge(game, sides_of(game.position)).sides
    return first.score - second.score


def lake_lead(name: str, players: Sequence[Player], rng: Random) -> float:
    """Of the player who begins, in segments. The higher head adds a tenth."""
    colours = rng.sample(LAKE_RULES.kit.colours, 2)

    def player(position: Any, moves: Sequence[Any], rng: Random) -> Any:
        return players[colours.index(moves[0].colour)](position, moves, rng)

    end = position_after(play_out(LAKE_RULES, colours, rng, player))
    (own, head), (other, other_head) = (
        (len(end.arches_of(c)), end.head_height(c) or 0) for c in colours
    )
    return own - other + ((head > other_head) - (head < other_head)) / 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("level", type=int)
    parser.add_argument("opponent")
    parser.add_argument("--game", choices=[*VARIANTS, "blockness"], default="duo")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--first", type=int, default=10_000, help="the number of the first game")
    args, seconds, leads = parser.parse_args(), list[float](), []
    other = (
        at_level(int(args.opponent), []) if args.opponent.isdigit() else installed(args.opponent)
    )
    players, lead = (
        [at_level(args.level, seconds), other],
        blokus_lead if args.game in VARIANTS else lake_lead,
    )
    for number in range(args.first, args.first + args.games):
        way = -1 if number % 2 else 1
        leads.append(way * lead(args.game, players[::way], Random(number // 2)))
        print(f"{leads[-1]:+g}", end=" ", flush=True)
    print(
        f"\nwon {sum(each > 0 for each in leads)} and tied {leads.count(0)} of {len(leads)} games; "
        f"mean lead {fmean(leads):.1f}\n"
        f"CPU time for a move: median {median(seconds):.2f} s, slowest {max(seconds):.2f} s"
    )


if __name__ == "__main__":
    main()
