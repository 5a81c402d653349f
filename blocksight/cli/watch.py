"""`blocksight watch`: follow a game, and print its events as they happen."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from blocksight.calibration.shelf import find_profile
from blocksight.cli.flags import add_json, add_profile, add_scoring, options_from
from blocksight.cli.outcome import Status, print_json, report_failure, warn
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.games import GAME_NAMES
from blocksight.games.photo_protocol import AUTO
from blocksight.referee import Event, Outlook, Referee
from blocksight.referee.sources import PHOTO_SUFFIXES, camera_frames, photos_in, video_frames
from blocksight.report import format_answer, printable
from blocksight.vision.arrays import Bgr
from blocksight.vision.photo import load_photo

# Far more cameras than a computer has. A longer number is a file's name.
_MAX_CAMERA_DIGITS = 2
_TROUBLE = (Outlook.SEARCHING, Outlook.LOST, Outlook.MISMATCH)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help="a camera's number (0 is the first), a video file, or a folder of photos",
    )
    parser.add_argument(
        "--game", choices=(AUTO, *GAME_NAMES), default=AUTO, help="by default, whichever is seen"
    )
    add_json(parser)
    add_profile(parser)
    add_scoring(parser)


def run(args: Namespace) -> int:
    referee = Referee(args.game, find_profile(args.profile), options_from(args))
    watch = _Watch(referee, args.source, args.json)
    try:
        watch.follow()
    except BlocksightError as error:
        watch.status = max(watch.status, report_failure(args.source, error, as_json=args.json))
    except KeyboardInterrupt:
        if not _is_camera(args.source):  # for a camera it is the way to stop
            raise
    if referee.book and not args.json:
        print(f"\n{format_answer(referee.book.answer(referee.options))}")
    return watch.status


def _is_camera(source: str) -> bool:
    is_number = source.isascii() and source.isdigit() and len(source) <= _MAX_CAMERA_DIGITS
    return is_number and not Path(source).exists()


class _Watch:
    def __init__(self, referee: Referee, source: str, as_json: bool) -> None:
        self.status = Status.OK
        self._referee, self._source, self._as_json = referee, source, as_json

    def follow(self) -> None:
        path = Path(self._source)
        if _is_camera(self._source):
            events = self._from_frames(camera_frames(int(self._source)))
        elif self._source and path.is_dir():
            events = self._from_photos(photos_in(path))
        elif path.suffix.lower() in PHOTO_SUFFIXES:
            events = self._from_photos([path])
        else:
            events = self._from_frames(video_frames(path))
        for event in events:
            self._print(event)
        if self._referee.book is None and self.status is Status.OK:
            raise NoBoardError(self._referee.remark)

    def _from_photos(self, files: Iterable[Path]) -> Iterator[Event]:
        for file in files:
            try:
                photo = load_photo(file)
            except BlocksightError as error:
                warn(str(file), error.message)
                self.status = max(self.status, Status.BAD_INPUT)
                continue
            yield from self._referee.see_photo(photo)
            if self._referee.outlook is not Outlook.WATCHING:
                warn(str(file), self._referee.remark)

    def _from_frames(self, frames: Iterable[tuple[Bgr, float]]) -> Iterator[Event]:
        referee, trouble = self._referee, None
        unwarned = referee.remark
        for bgr, seconds in frames:
            yield from referee.see_frame(bgr, seconds)
            when = f"{self._source} at {int(seconds) // 60}:{int(seconds) % 60:02}"
            if referee.outlook in _TROUBLE and referee.remark != unwarned:
                if referee.outlook is not trouble:
                    warn(when, referee.remark)
                trouble = referee.outlook
            elif trouble and referee.outlook is Outlook.WATCHING:
                warn(when, referee.remark)
                trouble = None
        yield from referee.finish()

    def _print(self, event: Event) -> None:
        is_foul = event.name == "foul"
        if is_foul or (event.name == "start" and event.keys["legal"] is False):
            self.status = max(self.status, Status.FOUL)
        if self._as_json:
            print_json(event.to_dict())
            return
        lines = [f"Foul ({event.keys['rule']}): {event.message}" if is_foul else event.message]
        if event.name == "start":
            fouls = (each for each in event.keys["violations"] if each["certain"])
            lines += [f"Foul ({each['rule']}): {each['message']}" for each in fouls]
        print("\n".join(map(printable, lines + self._whose_turn(event))), flush=True)

    def _whose_turn(self, event: Event) -> list[str]:
        """Only after the last of the events that one look gave."""
        book = self._referee.book
        if not book or event.name not in ("move", "pass") or not book.course.turn.to_move:
            return []
        if event.message != book.course.entries[-1].text:
            return []
        name = book.answer(self._referee.options).name_of(book.course.turn.to_move)
        return [f"  {name.capitalize()} to move."]
