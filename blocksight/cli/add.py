"""`blocksight add`: read photos, and keep each in the history as a final game."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from datetime import date

from blocksight.cli import flags
from blocksight.cli.batches import in_order, photo_files
from blocksight.cli.outcome import Status, print_json, report_failure, status_of, warn
from blocksight.club.adding import Keep, Kept, Upload, read_upload
from blocksight.club.club import Club
from blocksight.club.store import DeletedError
from blocksight.engine.errors import BlocksightError
from blocksight.export.report import printable, questions_in, result_line
from blocksight.model.stamps import local_time, midday, timestamp
from blocksight.reading.answer import Answer

NO_DATE = "The photo has no date, so it got the day of adding. Give --date to change that."
NOT_COUNTED = "The winner hangs on the answer, so the standings leave this game out until then."


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("photos", metavar="PHOTO_OR_FOLDER", nargs="+")
    parser.add_argument(
        "--players",
        metavar="COLOUR=NAME,...",
        type=_names,
        help="who played which colour, in all of these games; also names games already kept",
    )
    flags.add_data(parser)
    flags.add_game(parser, default=None)
    flags.add_common(parser)
    flags.add_answers(parser)
    parser.add_argument(
        "--date", metavar="YYYY-MM-DD", type=_day, help="the day of the photos that have no date"
    )


def run(args: Namespace) -> int:
    agreed, status, after = flags.agreed(args), Status.OK, None
    agreed["final"] = True
    details = {"players": args.players} if args.players else {}
    with Club(args.data) as club:
        profile = club.settings.profile(args.profile)

        def attempt(file: str | tuple[str, BlocksightError]) -> tuple[str, Keep | BlocksightError]:
            if not isinstance(file, str):
                return file
            try:
                upload = Upload([file], agreed, details, args.game, profile)
                return file, read_upload(club.store, club.settings, upload)
            except BlocksightError as error:
                return file, error.with_traceback(None)

        for file, keep in in_order(attempt, photo_files(args.photos, with_films=True)):
            try:
                if isinstance(keep, BlocksightError):
                    raise keep
                kept = keep(after)
                if args.date and not kept.stored.game.is_dated:
                    kept = kept._replace(stored=club.change(kept.stored, {"played_at": args.date}))
                after, status = kept.stored.id, max(status, _report(club, file, kept, args.json))
            except BlocksightError as error:
                failed = report_failure(file, error, as_json=args.json)
                status = max(status, Status.OK if isinstance(error, DeletedError) else failed)
    return status


def _report(club: Club, file: str, kept: Kept, as_json: bool) -> Status:
    stored, is_new, is_another_view = kept
    game, original = stored.game, club.store.games.original_of(stored.id)
    warnings = [each.message for each in game.advice if each.code == "name-unplaced"]
    if original:
        day = local_time(club.store.games.get(original).game.played_at or "").date()
        warnings.append(
            f"It shows the same board as a game of {day}, so it is not counted. "
            "If it is another game, say so on its page in the web app."
        )
    for warning in warnings:
        warn(file, warning)
    if as_json:
        details = {"id": stored.id, "played_at": game.played_at, "dated": game.is_dated}
        more = {"already_here": not (is_new or is_another_view), "copy_of": original}
        print_json({**Answer(game, file).to_dict(), **details, **more})
    else:
        day = local_time(game.played_at or "").date()
        deed = "added" if is_new else "joins the game before" if is_another_view else "already here"
        lines = [
            f"{file}: {deed}, {day}. {result_line(game.verdict, game.players)}.",
            *(each.message for each in game.verdict.advice),
            *questions_in(game),
            *([] if game.is_dated else [NO_DATE]),
            *([NOT_COUNTED] if game.why_unsettled == "question" else []),
        ]
        print("\n  ".join(map(printable, lines)), flush=True)
    return status_of(Answer(game))


def _day(text: str) -> str:
    try:
        return timestamp(midday(date.fromisoformat(text)))
    except (ValueError, OverflowError, OSError):
        raise ArgumentTypeError("write it like 2025-03-01") from None


def _names(text: str) -> dict[str, str]:
    pairs = [each.partition("=") for each in text.split(",")]
    if not all(colour.strip() and sign for colour, sign, _ in pairs):
        raise ArgumentTypeError("write it like blue=Ann,red=Sam")
    return {colour.strip().lower(): name.strip() for colour, _, name in pairs}
