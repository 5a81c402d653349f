"""Pack up filmed games: `python -m benchmarks.packing_up [--films FROM BEFORE]`.

Hands play a game, pack it away and open the next, and nobody taps anything. Odd films are of Block
Ness without a kit, which never ends by itself. Even ones are of Duo, left before its end.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Any

from blocksight.engine import blockness
from blocksight.engine.blokus import CLASSIC, DUO, Bitboard, from_cells
from blocksight.model.game import Game
from blocksight.referee import Referee
from blocksight.vision.arrays import Bgr, Floats
from blocksight.vision.blockness.locate.camera import Camera, transform
from training.blockness import games
from training.blockness import playout as blockness_playout
from training.blockness.kits import random_game, random_kit
from training.blockness.render import render
from training.blockness.scene import Scene as LakeScene
from training.blokus.playout import playout
from training.blokus.scene import Scene
from training.blokus.video import ROOM_LIGHT, Film, camera_over
from training.blokus.video_script import Beat
from training.blokus.video_stage import RenderedStage

FIRST_SEED = 9_000_000_000
DUO_MOVES, NEXT_MOVES = 14, 3


@dataclass(frozen=True, eq=False)
class LakeStage:
    seed: int
    kit: blockness.Kit
    tilt: float
    heading: float

    def show(self, pieces: Sequence[Any]) -> Bgr:
        return render(replace(self._scene(pieces), camera=self._camera)).bgr

    def to_pixels(self, points: Floats) -> Floats:
        return transform(self._camera.homography, points - 0.5)

    @cached_property
    def _camera(self) -> Camera:
        return self._scene(()).camera

    def _scene(self, pieces: Sequence[blockness.Move]) -> LakeScene:
        """Each head and tail is on the newest segment that has carried it."""
        position = blockness_playout.position_after(pieces)
        return games.Game(self.seed, self.kit, position).scene(self.tilt, self.heading)


def cells_of(move: Any) -> Bitboard:
    return from_cells(move.arch.holes if isinstance(move, blockness.Move) else move.cells)


def evening(
    first: Sequence[Any], second: Sequence[Any], order: Sequence[Any], rng: Random
) -> Iterator[Beat]:
    """The first game, its pieces taken off in `order`, one to three at a time, and the second."""
    for count, move in enumerate(first, 1):
        yield Beat(tuple(first[:count]), cells_of(move), ())
    gone = 0
    while gone < len(order):
        touched, gone = cells_of(order[gone]), gone + rng.randint(1, 3)
        yield Beat(tuple(move for move in first if move not in order[:gone]), touched, ())
    for count, move in enumerate(second, 1):
        yield Beat(tuple(second[:count]), cells_of(move), ())


def filmed(number: int) -> tuple[Film, Sequence[Any]]:
    """Every other pair of films is packed newest first; the rest, colour by colour or anyhow."""
    seed = FIRST_SEED + number
    rng, first = Random(seed), list[Any]()
    if number % 2:
        kit = random_kit(rng)
        first, second = (list[Any](random_game(rng, kit, 2)[1]) for _ in range(2))
    else:
        first, second = playout(rng, DUO)[:DUO_MOVES], playout(rng, DUO)
    order = first[::-1]
    if number // 2 % 2:
        order = sorted(order, key=lambda move: move.colour if number % 2 else rng.random())
    beats = list(evening(first, second[:NEXT_MOVES], order, rng))
    if number % 2:
        lake = LakeStage(seed, kit, rng.uniform(25, 45), 45 + rng.uniform(-20, 20))
        return Film(seed, CLASSIC, beats, lake), first
    camera = camera_over(DUO, (800, 600), rng.uniform(0, 40), rng.uniform(-12, 12))
    cast = [*first, *second[:NEXT_MOVES]]
    return Film(
        seed,
        DUO,
        beats,
        RenderedStage(Scene(seed, unit=28, harshness=ROOM_LIGHT), camera, DUO, cast),
    ), first


def games_kept(film: Film) -> list[Game]:
    referee, kept = Referee(), dict[int, Game]()
    for frame in film.frames():
        referee.see_frame(frame.bgr, frame.seconds)
        if referee.game:
            kept[referee.follower.games_begun] = referee.game
    return list(kept.values())


def is_kept(played: Sequence[Any], kept: Sequence[Game]) -> bool:
    """Every move of both games, no foul, and each colour's count whatever name it was given."""
    sizes = dict.fromkeys((move.colour for move in played), 0)
    for move in played:
        sizes[move.colour] += 1 if isinstance(move, blockness.Move) else len(move.cells)
    counts = [each.to_dict() for each in kept[0].verdict.colours.values()]
    return (
        [game.move_count for game in kept] == [len(played), NEXT_MOVES]
        and sorted(each.get("squares", each["score"]) for each in counts) == sorted(sizes.values())
        and all(game.verdict.legal for game in kept)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--films", type=int, nargs=2, default=(0, 8), metavar=("FROM", "BEFORE"))
    for number in range(*parser.parse_args().films):
        film, played = filmed(number)
        kept = games_kept(film)
        outcome = "kept" if is_kept(played, kept) else "CHANGED"
        print(
            f"film {number}, {kept[0].kind.title}: {outcome}, "
            f"with {[game.move_count for game in kept]} of {[len(played), NEXT_MOVES]} moves",
            flush=True,
        )


if __name__ == "__main__":
    main()
