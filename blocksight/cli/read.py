"""`blocksight read`: score photos."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PIL import Image

from blocksight.cli import flags
from blocksight.cli.batches import in_order, photo_files
from blocksight.cli.outcome import Result, Status, report_each, report_failure, status_of
from blocksight.engine.errors import BlocksightError
from blocksight.export.as_csv import games_as_csv
from blocksight.export.as_json import listed
from blocksight.export.saving import PICTURE_SUFFIXES, check_output, check_replaceable, save_picture
from blocksight.games import candidates, reader_of
from blocksight.games.protocol import PhotoRequest
from blocksight.model.rules import Json
from blocksight.model.stamps import fingerprint, timestamp
from blocksight.reading.answer import Answer
from blocksight.reading.folders import date_of
from blocksight.reading.loading import options_of
from blocksight.reading.photos import answer_of, load_views, read
from blocksight.reading.profiles import find_profile
from blocksight.vision.arrays import Bgr
from blocksight.vision.photo import file_bytes


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "photos",
        metavar="PHOTO",
        nargs="+",
        help="JPEG, PNG, WebP, HEIC or AVIF; a folder of them; or a short film of one position",
    )
    flags.add_game(parser)
    parser.add_argument("--combine", action="store_true", help="the photos show one position")
    parser.add_argument(
        "--annotate",
        metavar="OUT.png",
        type=_picture_file,
        help="save the photo with the reading drawn on it; for several: OUT-1.png, OUT-2.png, ...",
    )
    parser.add_argument("--debug", metavar="DIR", type=Path, help="save a picture of each step")
    parser.add_argument(
        "--csv", action="store_true", help="print one table, with a row for each side"
    )
    flags.add_save(parser)
    flags.add_common(parser)
    flags.add_answers(parser)


def run(args: Namespace) -> int:
    if args.csv and args.json:
        raise BlocksightError("bad-option", "Choose --csv or --json, not both.")
    options_of(flags.agreed(args))  # a bad one is refused once, and not for each photo
    request = PhotoRequest(find_profile(args.profile), flags.agreed(args))
    found = photo_files(args.photos)
    files = [each for each in found if isinstance(each, str)]
    jobs = [files] if args.combine and files else [[file] for file in files]
    _check_outputs(args, len(jobs))

    def attempt(number: int) -> Result:
        try:
            return jobs[number][0], _answer(jobs[number], number + 1, len(jobs), request, args)
        except BlocksightError as error:
            # Its traceback would keep the photo in memory until the result is printed.
            return ", ".join(jobs[number]), error.with_traceback(None)

    status = report_each((each for each in found if not isinstance(each, str)), as_json=args.json)
    results = in_order(attempt, range(len(jobs)))
    return max(status, _print_csv(results) if args.csv else report_each(results, as_json=args.json))


def _check_outputs(args: Namespace, count: int) -> None:
    if args.annotate:
        check_replaceable(args.annotate)  # such as the first photo, after `--annotate *.jpg`
    if args.debug:
        check_replaceable(args.debug / "1-decoded.png")
    for number in range(1, max(count, 1) + 1):
        if file := flags.numbered(args.annotate, number, count):
            check_replaceable(file)
        if file := flags.numbered(args.save, number, count):
            check_output(file, args.game)


def _picture_file(text: str) -> Path:
    if Path(text).suffix.lower() not in PICTURE_SUFFIXES:
        raise ArgumentTypeError(f"the name must end in {', '.join(PICTURE_SUFFIXES)}")
    return Path(text)


def _answer(
    files: list[str], number: int, count: int, request: PhotoRequest, args: Namespace
) -> Answer:
    views, debug = load_views(files), args.debug
    if debug:
        debug = debug / f"{number}-{Path(files[0]).stem}" if count > 1 else debug
        _save_steps(debug, {"1-decoded": views.photos[0].bgr})
        for game in candidates(args.game):
            _save_steps(debug, reader_of(game).search_steps(views.photos[0]))
    reading = read(views, args.game, request)
    answer = replace(answer_of(reading, flags.agreed(args)), source=files[0])
    if (args.csv or args.save) and (taken := date_of(Path(files[0]), Path(files[0]))):
        answer = replace(answer, played=replace(answer.played, played_at=timestamp(taken)))
    if args.save and Path(files[0]).is_file():  # so that adding the photo later finds this game
        mark = fingerprint(file_bytes(files[0]))
        answer = replace(answer, played=replace(answer.played, fingerprints=(mark,)))
    if debug:
        _save_steps(debug, reading.steps())
        save_picture(debug / "6-verdict.png", answer.overlay())
    if file := flags.numbered(args.annotate, number, count):
        save_picture(file, answer.overlay())
    if file := flags.numbered(args.save, number, count):
        answer.save(file)
    return answer


def _save_steps(folder: Path, pictures: dict[str, Bgr]) -> None:
    for name, bgr in pictures.items():
        save_picture(folder / f"{name}.png", Image.fromarray(bgr[..., ::-1]))


def _print_csv(results: Iterator[Result]) -> Status:
    statuses = [Status.OK]

    def games() -> Iterator[Json]:
        for source, result in results:
            if isinstance(result, Answer):
                statuses.append(status_of(result))
                yield listed(result.played, source)
            else:
                statuses.append(report_failure(source, result))

    for text in games_as_csv(games(), id_column="source"):
        sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
        sys.stdout.flush()
    return max(statuses)
