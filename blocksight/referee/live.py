"""A table in the web app: a referee whose every call is stored, and who hears of corrections.

Players correct the stored game as they would any other. The referee finds that out from its
revision, so the two never need to be changed together.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from blocksight.answer import Point
from blocksight.calibration.profile import Profile
from blocksight.engine.errors import BlocksightError
from blocksight.games import Json, Options
from blocksight.referee.events import Event, entry_event
from blocksight.referee.protocol import Turn
from blocksight.referee.referee import Referee
from blocksight.referee.scorebook import Scorebook
from blocksight.store import GameDocument, Picture, Store, StoredGame
from blocksight.store.document import position_of
from blocksight.store.pictures import picture_of
from blocksight.store.tables import StoredTable
from blocksight.vision.photo import load_photo

# Enough to see that something moved. A 720p frame gets there by the quick half-size decode.
GLANCE_LONG_SIDE = 480
# A camera sends several frames a second. After this long without one, it has stopped.
SILENCE_SECONDS = 1.5
_PHOTO_KEYS = ("corners", "advice")


@dataclass(frozen=True)
class Play:
    """The game at one revision, with what only the referee knows of it."""

    game: StoredGame
    turn: Turn
    log: list[dict[str, Any]]
    alerts: list[int]
    """Places in `log`."""


@dataclass(frozen=True)
class _Snapshot:
    picture: Picture
    corners: list[Point]


class LiveTable:
    """Safe to share between threads. `play` is only ever what is on disk."""

    def __init__(
        self, store: Store, stored: StoredTable, game: str, scoring: str, profile: Profile | None
    ) -> None:
        self.id = stored.id
        self.play: Play | None = None
        self._store, self._game_id = store, stored.game_id
        self._saved_book = Scorebook.from_dict(stored.book) if stored.book else None
        self._new_referee = partial(Referee, game, profile, Options(scoring))
        self.referee = self._new_referee(self._saved_book)
        self._saved_course = self._saved_book and self._saved_book.course
        self._is_unsaved = False
        self._snapshot: _Snapshot | None = None
        self._lock = threading.Lock()
        self._camera: str | None = None
        self._frame_at = 0.0
        self._is_reading_frame = False

    @property
    def camera(self) -> str:
        """none, live or stopped."""
        if self._camera is None:
            return "none"
        is_live = self._is_reading_frame or time.monotonic() - self._frame_at < SILENCE_SECONDS
        return "live" if is_live else "stopped"

    def see_frame(self, data: bytes, camera: str) -> list[Event]:
        """Raises `camera-taken` while another camera is sending: two views never hold still."""
        if camera != self._camera and self.camera == "live":
            raise BlocksightError(
                "camera-taken", "Another camera is watching this table. Stop that one first."
            )
        glance = load_photo(data, GLANCE_LONG_SIDE).bgr
        with self._changing():
            self._camera, self._frame_at = camera, time.monotonic()
            self._is_reading_frame = True
            try:
                events = self.referee.see_frame(glance, self._frame_at, lambda: load_photo(data))
                self._keep_picture(data, events)
            finally:
                self._frame_at, self._is_reading_frame = time.monotonic(), False
        return events

    def see_photo(self, data: bytes) -> list[Event]:
        photo = load_photo(data)
        with self._changing():
            if time.monotonic() - self._frame_at >= SILENCE_SECONDS:
                self._camera = None
            events = self.referee.see_photo(photo)
            self._keep_picture(data, events)
        return events

    def let_stand(self, place: int) -> None:
        with self._changing():
            if self.referee.book:
                self.referee.book.let_stand(place)
                self._is_unsaved = True

    def refresh(self) -> None:
        """Take in corrections, unless a frame is being looked at, which does that too."""
        if not self._lock.locked():
            with self._changing():
                pass

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with self._lock:
            self._take_in_corrections()
            yield
            book = self.referee.book
            self._is_unsaved |= bool(book and book.course is not self._saved_course)
            if book and self._is_unsaved:
                # A correction made during the look is taken in before the next, and saved then.
                with suppress(_CorrectedMeanwhileError):
                    self._save(book)

    def _take_in_corrections(self) -> None:
        book, games = self._saved_book, self._store.games
        if not (book and self._game_id):
            return
        try:
            if self.play and games.revision(self._game_id) == self.play.game.revision:
                return
            game = games.get(self._game_id)
        except BlocksightError as error:
            if error.code != "not-found":
                raise
            self.referee = self._new_referee(None)  # the host has deleted the game
            self.play = self._game_id = self._saved_book = None
            return
        document = game.document
        self.referee.options = _as_agreed(document.options, book)
        last = self.play.game.document.position if self.play else self._position(book)
        if _board(document.position) != _board(last):
            book.correct(document.position, self.referee.options)
            self._is_unsaved = True
        self.play = _play(game, book)

    def _keep_picture(self, data: bytes, events: list[Event]) -> None:
        """The latest picture that showed something new: corrections are made on it."""
        if events and (outline := self.referee.outline):
            picture = picture_of(data)
            corners = [(x * picture.width, y * picture.height) for x, y in outline]
            self._snapshot = _Snapshot(picture, corners)

    def _save(self, book: Scorebook) -> None:
        store, before = self._store, self.play.game if self.play else None
        goes_on = before if book is self._saved_book else None
        if before and not goes_on:
            self.referee.options = _for_next_game(self.referee.options, before.document, book)
        document = self._document(book, before.document if before else None, is_new=not goes_on)
        pictures = [self._snapshot.picture] if self._snapshot else []
        with store.database.writing():
            if not goes_on:
                game = store.games.add(document, pictures)
            elif store.games.revision(goes_on.id) != goes_on.revision:
                raise _CorrectedMeanwhileError
            else:
                if pictures:
                    store.photos.erase_of_game(goes_on.id)
                game = store.games.update(goes_on.id, goes_on.revision, document, pictures)
            store.tables.update(StoredTable(self.id, game.id, book.to_dict()))
        self._game_id, self._saved_book, self._saved_course = game.id, book, book.course
        self.play, self._snapshot, self._is_unsaved = _play(game, book), None, False

    def _document(self, book: Scorebook, last: GameDocument | None, is_new: bool) -> GameDocument:
        """The next game at a table keeps its players and their choice about hints."""
        course, position = book.course, self._position(book)
        if self._snapshot:
            position["corners"] = [[round(x, 1), round(y, 1)] for x, y in self._snapshot.corners]
        elif last and not is_new:
            position["corners"] = last.position["corners"]
        document = GameDocument(course.game, position)
        if last and not is_new:
            document = replace(last, position=position)
        elif last and last.game == course.game:
            document = replace(document, players=last.players, hints=last.hints)
        return replace(document, options=book.options(self.referee.options), record=course.record())

    def _position(self, book: Scorebook) -> dict[str, Any]:
        return position_of(book.answer(self.referee.options))


class OpenTables:
    """The tables in use. One that is forgotten is opened again from the store."""

    def __init__(self, most: int = 16) -> None:
        self._most = most
        self._tables: dict[str, LiveTable] = {}
        self._lock = threading.Lock()

    def get(self, table_id: str, open_table: Callable[[], LiveTable]) -> LiveTable:
        with self._lock:
            known = self._tables.pop(table_id, None)
            table = self._tables[table_id] = known or open_table()
            if len(self._tables) > self._most:
                del self._tables[next(iter(self._tables))]
            return table

    def forget(self) -> None:
        with self._lock:
            self._tables.clear()


class _CorrectedMeanwhileError(Exception):
    pass


def _play(game: StoredGame, book: Scorebook) -> Play:
    log = [entry_event(entry).to_dict() for entry in book.course.entries]
    return Play(game, book.course.turn, log, list(book.alerts))


def _board(position: Json) -> dict[str, Any]:
    return {key: value for key, value in position.items() if key not in _PHOTO_KEYS}


def _as_agreed(stored: Options, book: Scorebook) -> Options:
    """Without what the referee itself put in, which a take-back must be able to undo."""
    seen = book.course.turn.single_last
    said = {colour: last for colour, last in stored.single_last.items() if seen.get(colour) != last}
    return replace(stored, single_last=said)


def _for_next_game(options: Options, last: GameDocument, book: Scorebook) -> Options:
    return Options(options.scoring, options.sides if last.game == book.course.game else None)
