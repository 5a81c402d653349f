"""Is the review's better move really better? python -m benchmarks.review

Seeded games between middling players are reviewed. From each moment, both moves are played out many
times by players who share nothing with the review's search: they list moves with the rules alone,
and like big pieces and open corners.
"""

import argparse
import time
from collections.abc import Sequence
from random import Random
from statistics import fmean, median

from blocksight.engine.blokus import VARIANTS, Move, Position, open_corners
from blocksight.engine.blokus.game import GameState
from blocksight.engine.blokus.judge import judge
from blocksight.engine.blokus.record import Record
from blocksight.engine.blokus.review import turning_points
from blocksight.engine.options import Options
from training.blokus.playout import playout

FIRST_SEED = 5000
MOVES_WEIGHED, PLAYOUTS = 8, 30


def middling(position: Position, moves: Sequence[Move], rng: Random) -> Move:
    def merit(move: Move) -> float:
        after = position.painted(*move)
        corners = {c: open_corners(after, c).bit_count() for c in after.colours_on_board}
        return 3 * move.mask.bit_count() + corners.pop(move.colour) - fmean(corners.values() or [0])

    return max(rng.sample(moves, min(MOVES_WEIGHED, len(moves))), key=merit)


def final_lead(earlier: Sequence[Move], move: Move, record: Record, rng: Random) -> float:
    """The mover's, over the others on average."""
    state = GameState.new(record.variant, starts=record.variant.conventional_starts)
    for each in (*earlier, move):
        state = state.after(each)
    while colour := state.to_move:
        state = state.after(middling(state.position, state.legal_moves(colour), rng))
    verdict = judge(Record(state.position), Options(), state.single_last)
    scores = {colour: standing.score for colour, standing in verdict.colours.items()}
    return scores.pop(move.colour) - fmean(scores.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=VARIANTS, nargs="+", default=VARIANTS)
    parser.add_argument("--games", type=int, default=20, help="of each kind")
    args = parser.parse_args()
    for variant in (VARIANTS[name] for name in args.game):
        gains, costs, seconds = [], [], []
        for seed in range(FIRST_SEED, FIRST_SEED + args.games):
            moves = playout(Random(seed), variant, player=middling)
            record, began = Record(Position.empty(variant)).with_moves(moves), time.process_time()
            moments = turning_points(record, Options())
            seconds.append(time.process_time() - began)
            for moment in moments:
                earlier, rng = moves[: moment.number - 1], Random(f"{seed} {moment.number}")
                better, played = (
                    fmean(final_lead(earlier, move, record, rng) for _ in range(PLAYOUTS))
                    for move in (moment.better, moment.played)
                )
                costs.append(moment.cost)
                gains.append(better - played)
        print(
            f"{variant.name}: in {sum(gain > 0 for gain in gains)} of {len(gains)} moments from "
            f"{args.games} games the better move ends ahead, by {fmean(gains):.1f} points on "
            f"average, where the review said {fmean(costs):.1f}; "
            f"a review takes {median(seconds):.1f} s",
            flush=True,
        )


if __name__ == "__main__":
    main()
