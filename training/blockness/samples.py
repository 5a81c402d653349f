"""Make the sample renders and their true answers: python -m training.blockness.samples

The samples are chosen to show a good reading. They measure nothing.
"""

import json
from itertools import combinations, count
from pathlib import Path

import cv2

from blocksight import load, read_photo
from blocksight.engine.blockness import Position, default_kit
from blocksight.engine.blockness.formats.positions import position_to_dict
from blocksight.engine.errors import NoBoardError
from training.blockness.games import Game, finished_game, visible_shares
from training.blockness.render import render

FOLDER = Path(__file__).resolve().parents[2] / "sample_images"
# Name: players, kit (None for a random one), tilt and heading in degrees, first seed to try.
SAMPLES = {
    "two-players": (2, default_kit(), 38, 28, 100),
    "three-players": (3, None, 36, -30, 200),
    "four-players": (4, default_kit(), 32, 30, 300),
}
MIN_VISIBLE = 0.45
MIN_CROSSINGS = 3
MIN_SEGMENTS = 7  # for each player, on average
LONG_SIDE = 1200


def main() -> None:
    for name, (players, kit, tilt, heading, first_seed) in SAMPLES.items():
        games = (finished_game(seed, kit, players) for seed in count(first_seed))
        fit = (each for each in games if _is_fit(each, tilt, heading))
        shots = ((each, _photo(each, tilt, heading)) for each in fit)
        game, photo = next(shot for shot in shots if _reads_plainly(*shot))
        path = FOLDER / f"blockness-{name}.jpg"
        path.write_bytes(photo)
        answer = load(json.dumps(position_to_dict(game.as_seen())).encode())
        path.with_suffix(".json").write_text(
            json.dumps(answer.to_dict() | {"source": path.name}) + "\n"
        )
        print(f"{path.name}: seed {game.seed}, {len(game.position.arches)} arches")


def _photo(game: Game, tilt: float, heading: float) -> bytes:
    large = render(game.scene(tilt, heading, 2 * LONG_SIDE)).bgr
    small = cv2.resize(large, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return bytes(cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, 88])[1])


def _reads_plainly(game: Game, photo: bytes) -> bool:
    try:
        answer = read_photo(photo, game="blockness")
    except NoBoardError:
        return False
    read, true = answer.played.record.position, game.as_seen()
    is_exact = (set(read.arches), read.heads, read.tails) == (
        set(true.arches),
        true.heads,
        true.tails,
    )
    return is_exact and not answer.provisional


def _is_fit(game: Game, tilt: float, heading: float) -> bool:
    position = game.position
    if (
        len(position.arches) < MIN_SEGMENTS * len(position.colours)
        or _crossings(position) < MIN_CROSSINGS
    ):
        return False
    scene = game.scene(tilt, heading, 600)
    return min(visible_shares(game, scene, render(scene)).values()) > MIN_VISIBLE


def _crossings(position: Position) -> int:
    return sum(len({*a.spanned} & {*b.spanned}) == 1 for a, b in combinations(position.arches, 2))


if __name__ == "__main__":
    main()
