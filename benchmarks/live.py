"""Follow filmed Blokus games: python -m benchmarks.live [--photos FOLDER]

By default the films are rendered, at 720p, each with one foul of every kind that its game allows
and a take-back. With --photos they are made from the labelled mid-game photos in FOLDER.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2

from benchmarks.labelled import Labelled, labelled_photos
from benchmarks.live_scoring import Marks, mark
from benchmarks.photo_stage import film_of
from blocksight.engine.blokus import CLASSIC, DUO
from training.blokus.video import rendered_film
from training.blokus.video_script import MISHAPS

FIRST_SEED = 2_000_000
FILMS_OF_A_PHOTO = 3
PROMISED_SECONDS = 2.0


def follow_rendered(number: int) -> Marks:
    """One game in five is Duo, one in five has three colours, and every other board is turned."""
    film = rendered_film(
        FIRST_SEED + number,
        MISHAPS,
        variant=DUO if number % 5 == 4 else CLASSIC,
        players=3 if number % 5 == 2 else None,
        turned=bool(number % 2),
    )
    return mark(f"game {number}", film)


def follow_photo(task: tuple[Labelled, int]) -> Marks | None:
    photo, seed = task
    film = film_of(photo, seed)
    return mark(f"{photo.file.name} {seed}", film) if film else None


def report(results: list[Marks]) -> None:
    planted = [rule for each in results for rule in each.fouls_planted]
    delays = [delay for each in results for delay in each.foul_delays]
    frames, seconds = sum(m.frames for m in results), sum(m.cpu_seconds for m in results)
    print(
        f"{sum(m.is_record_exact for m in results)} of {len(results)} records exact "
        f"({sum(m.moves for m in results)} moves); every event as scripted in "
        f"{sum(not m.slips for m in results)}\n"
        f"{len(delays)} of {len(planted)} fouls called ({len(set(planted))} kinds), "
        f"{sum(delay <= PROMISED_SECONDS for delay in delays)} within {PROMISED_SECONDS} s, "
        f"the slowest in {max(delays, default=0):.2f} s\n"
        f"{sum(m.false_alarms for m in results)} false alarms\n"
        f"{frames / seconds:.0f} frames a second of one core"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, nargs=2, default=(0, 20), metavar=("FROM", "BEFORE"))
    parser.add_argument("--photos", type=Path, metavar="FOLDER")
    args = parser.parse_args()
    photos = labelled_photos(args.photos) if args.photos else []
    tasks = [(photo, seed) for photo in photos for seed in range(FILMS_OF_A_PHOTO)]
    results = []
    with ProcessPoolExecutor(initializer=cv2.setNumThreads, initargs=(1,)) as workers:
        games = range(0) if args.photos else range(*args.games)
        for followed in (workers.map(follow_rendered, games), workers.map(follow_photo, tasks)):
            for marks in filter(None, followed):
                results.append(marks)
                verdict = "exact" if marks.is_record_exact else "NOT EXACT"
                print(f"{marks.name}: {verdict}", *marks.slips[:4], sep="\n  ", flush=True)
    if not results:
        parser.error("no labelled mid-game photos were found")
    report(results)


if __name__ == "__main__":
    main()
