"""`blocksight add`: read photos, and keep each in the history as a final game."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import closing
from datetime import datetime
from pathlib import Path

from blocksight.cli import flags
from blocksight.cli.batches import in_order, photo_files
from blocksight.cli.outcome import Status, print_json, report_failure, status_of
from blocksight.club.adding import Addition, read_file
from blocksight.club.store import Store, StoredGame
from blocksight.engine.errors import BlocksightError
from blocksight.export.report import printable, result_line
from blocksight.games.protocol import PhotoRequest
from blocksight.reading.answer import Answer
from blocksight.reading.profiles import ProfileStore, default_data_folder, find_profile
from blocksight.vision.photo import file_bytes


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("photos", metavar="PHOTO_OR_FOLDER", nargs="+")
    parser.add_argument(
        "--players",
        metavar="COLOUR=NAME,...",
        type=_names,
        help="who played which colour, in all of these games; also names games already kept",
    )
    flags.add_data(parser)
    flags.add_game(parser)
    flags.add_common(parser)
    parser.add_argument("--stand-in", metavar="COLOUR", help="whose piece any paper stands in for")


def run(args: Namespace) -> int:
    with closing(Store(args.data or default_data_folder())) as store:
        profiles, chosen = ProfileStore.in_data_folder(store.folder), store.settings.get("profile")
        name = args.profile or (chosen if chosen in profiles.names() else None)
        request = PhotoRequest(
            profiles.load(name) if name in profiles.names() else find_profile(name)
        )
        agreed = flags.agreed(args)
        agreed["final"], agreed["scoring"] = True, args.scoring or store.settings.get("scoring")

        def attempt(
            file: str | tuple[str, BlocksightError],
        ) -> tuple[str, Addition | BlocksightError]:
            if not isinstance(file, str):
                return file
            try:
                return file, read_file(
                    file_bytes(file), Path(file).name, args.game, request, agreed
                )
            except BlocksightError as error:
                return file, error.with_traceback(None)

        status = Status.OK
        for file, result in in_order(attempt, photo_files(args.photos)):
            if isinstance(result, BlocksightError):
                status = max(status, report_failure(file, result, as_json=args.json))
                continue
            stored, is_new = result.keep_once(store, args.players or {})
            _print(file, stored, is_new, args.json)
            status = max(status, status_of(Answer(stored.game)))
    return status


def _print(file: str, stored: StoredGame, is_new: bool, as_json: bool) -> None:
    game = stored.game
    if as_json:
        details = {"id": stored.id, "played_at": game.played_at, "already_here": not is_new}
        print_json({**Answer(game, file).to_dict(), **details})
        return
    day = datetime.fromisoformat(game.played_at or "").astimezone().date()
    line = f"{file}: {'added' if is_new else 'already here'}, {day}. {result_line(game.verdict)}."
    print(printable(" ".join([line, *(each.message for each in game.verdict.advice)])), flush=True)


def _names(text: str) -> dict[str, str]:
    pairs = [each.partition("=") for each in text.split(",")]
    if not all(colour.strip() and sign for colour, sign, _ in pairs):
        raise ArgumentTypeError("write it like blue=Ann,red=Sam")
    return {colour.strip().lower(): name.strip() for colour, _, name in pairs}
