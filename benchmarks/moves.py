"""How fast legal moves are listed, beside blokus-rl (Rust) in the same run.

Each engine plays seeded random games: list the moves, pick one, play it. The engines take turns
game by game and CPU time is counted, so that other load on the machine hits all alike.
"""

import argparse
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from random import Random

import numpy as np
from blokus_rl import BlokusEnv
from blokus_rl._blokus import PyBlokus

from blocksight.engine.blokus import CLASSIC, Position, legal_moves

TARGET_RATIO = 0.1

MoveCounts = Iterator[int]
"""The number of legal moves in each position of one game."""


def our_game(rng: Random) -> MoveCounts:
    position, playing = Position.empty(), list(CLASSIC.colours)
    while playing:
        for colour in tuple(playing):
            if moves := legal_moves(position, colour, start=CLASSIC.conventional_starts[colour]):
                position = position.painted(colour, rng.choice(moves).mask)
                yield len(moves)
            else:
                playing.remove(colour)


def environment_game(environment: BlokusEnv, rng: Random) -> MoveCounts:
    """Through the peer's public interface."""
    environment.reset()
    for agent in environment.agent_iter():
        if environment.terminations[agent]:
            environment.step(None)
            continue
        moves = np.flatnonzero(environment.observe(agent)["action_mask"].view(bool))
        environment.step(int(moves[rng.randrange(len(moves))]))
        yield len(moves)


def core_game(core: PyBlokus, rng: Random) -> MoveCounts:
    """Straight on the peer's Rust object, without its Python wrapper."""
    core.reset()
    while not core.is_over:
        moves = np.flatnonzero(np.frombuffer(core.observe(core.agent_selection).action_mask, bool))
        core.step(int(moves[rng.randrange(len(moves))]) if len(moves) else None)
        if len(moves):
            yield len(moves)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    games = parser.parse_args().games
    environment, core = BlokusEnv(), PyBlokus()
    engines: dict[str, Callable[[Random], MoveCounts]] = {
        "blocksight": our_game,
        "blokus-rl": lambda rng: environment_game(environment, rng),
        "blokus-rl, Rust core alone": lambda rng: core_game(core, rng),
    }
    positions, moves, seconds = Counter[str](), Counter[str](), defaultdict[str, float](float)
    for seed in range(games):
        for name, play in engines.items():
            began = time.process_time()
            counts = list(play(Random(seed)))
            seconds[name] += time.process_time() - began
            positions[name] += len(counts)
            moves[name] += sum(counts)
    rate = {name: positions[name] / seconds[name] for name in engines}
    print(f"{'engine':28}{'positions/s':>12}{'moves each':>12}{'ours / this':>13}")
    for name in engines:
        each, ratio = moves[name] / positions[name], rate["blocksight"] / rate[name]
        print(f"{name:28}{rate[name]:12,.0f}{each:12.0f}{ratio:13.2f}")
    return 0 if rate["blocksight"] >= TARGET_RATIO * rate["blokus-rl"] else 1


if __name__ == "__main__":
    sys.exit(main())
