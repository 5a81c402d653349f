"""`blocksight read`: score photos."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from blocksight import reading
from blocksight.annotate import PICTURE_SUFFIXES, save_picture, with_caption
from blocksight.answer import Answer
from blocksight.calibration.profile import Profile
from blocksight.calibration.shelf import find_profile
from blocksight.cli import flags
from blocksight.cli.outcome import report_each
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.games import GAME_NAMES, Options
from blocksight.games.photo_protocol import AUTO, load_reader, readers_for
from blocksight.vision.photo import Photo, load_photo

Result = tuple[str, Answer | BlocksightError]

# Each worker may hold a decoded photo, and more than this wait on Python's lock anyway.
MAX_WORKERS = 8
PROGRESS_FROM_PHOTOS = 4


@dataclass(frozen=True)
class Job:
    """The photos of one position, and where their pictures go."""

    files: Sequence[str]
    annotated: Path | None
    debug: Path | None


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("photos", metavar="PHOTO", nargs="+", help="JPEG, PNG, WebP, HEIC or AVIF")
    parser.add_argument("--game", choices=(AUTO, *GAME_NAMES), default=AUTO)
    parser.add_argument("--combine", action="store_true", help="the photos show one position")
    parser.add_argument(
        "--annotate",
        metavar="OUT.png",
        type=_picture_file,
        help="save the photo with the reading drawn on it; for several: OUT-1.png, OUT-2.png, ...",
    )
    parser.add_argument("--debug", metavar="DIR", type=Path, help="save a picture of each step")
    flags.add_json(parser)
    flags.add_profile(parser)
    flags.add_scoring(parser)


def run(args: Namespace) -> int:
    options, profile, jobs = flags.options_from(args), find_profile(args.profile), _jobs(args)
    results = _in_order(lambda job: _read(job, args.game, profile, options), jobs)
    if len(jobs) >= PROGRESS_FROM_PHOTOS and sys.stderr.isatty():
        results = _with_progress_bar(results, len(jobs))
    return report_each(results, as_json=args.json)


def _picture_file(text: str) -> Path:
    if Path(text).suffix.lower() not in PICTURE_SUFFIXES:
        raise ArgumentTypeError(f"the name must end in {', '.join(PICTURE_SUFFIXES)}")
    return Path(text)


def _jobs(args: Namespace) -> list[Job]:
    out, debug = args.annotate, args.debug
    if args.combine or len(args.photos) == 1:
        reading.check_view_count(len(args.photos))
        jobs = [Job(args.photos, out, debug)]
    else:
        jobs = [
            Job(
                [file],
                out and out.with_stem(f"{out.stem}-{number}"),
                debug and debug / f"{number}-{Path(file).stem}",
            )
            for number, file in enumerate(args.photos, 1)
        ]
    inputs = {os.path.realpath(file) for file in args.photos} if out else set()
    if any(job.annotated and os.path.realpath(job.annotated) in inputs for job in jobs):
        raise BlocksightError("bad-option", "--annotate would overwrite a photo. Use another name.")
    return jobs


def _read(job: Job, game: str, profile: Profile, options: Options) -> Result:
    photos: list[Photo] = []
    for file in job.files:
        try:
            photos.append(load_photo(file))
        except BlocksightError as error:
            return file, error
    try:
        return job.files[0], _answer(job, photos, game, profile, options)
    except NoBoardError as error:
        return _without_board(job.files, photos, game, profile), error.with_traceback(None)
    except BlocksightError as error:
        # Its traceback would keep the photo in memory until the result is printed.
        return ", ".join(job.files), error.with_traceback(None)


def _without_board(files: Sequence[str], photos: list[Photo], game: str, profile: Profile) -> str:
    """The first file that shows none. If the others do, it is the last."""
    for file, photo in zip(files[:-1], photos, strict=False):
        try:
            reading.sight([photo], game, profile)
        except NoBoardError:
            return file
    return files[-1]


def _answer(job: Job, photos: list[Photo], game: str, profile: Profile, options: Options) -> Answer:
    if job.debug:
        save_picture(job.debug / "1-decoded.png", photos[0].bgr)
        for module in readers_for(game):
            for name, picture in load_reader(module).search_steps(photos[0], profile).items():
                save_picture(job.debug / f"{name}.png", picture)
    sighting = reading.sight(photos, game, profile)
    answer = reading.judge(sighting, options)
    if job.debug:
        for name, picture in sighting.steps().items():
            save_picture(job.debug / f"{name}.png", picture)
    for file in filter(None, [job.annotated, job.debug and job.debug / "6-verdict.png"]):
        save_picture(file, with_caption(sighting.overlay(answer), answer))
    return answer


def _in_order(read: Callable[[Job], Result], jobs: Sequence[Job]) -> Iterator[Result]:
    """On every core, and never far ahead of what has been printed."""
    workers = min(os.cpu_count() or 1, MAX_WORKERS)
    started: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(workers) as pool:
        for job in jobs:
            started.append(pool.submit(read, job))
            if len(started) > 2 * workers:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()


def _with_progress_bar(results: Iterator[Result], count: int) -> Iterator[Result]:
    from tqdm import tqdm

    with tqdm(total=count, unit="photo", leave=False) as bar:
        for result in results:
            bar.clear()  # so that the answer is not printed into the bar
            yield result
            bar.update()
            bar.refresh()
