"""A table in the web app: a referee whose game is the stored one.

Players change the stored game as they would any other, and the referee goes on from there.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import replace

from blocksight.club.computer import is_as_shown
from blocksight.club.pictures import picture_of
from blocksight.club.store import Cause, ConflictError, Store, StoredGame, Visitor
from blocksight.engine.errors import BlocksightError
from blocksight.engine.log import new_moves
from blocksight.model.framing import Framing
from blocksight.model.pending import let_stand, lifted
from blocksight.referee.events import Event
from blocksight.referee.follower import Follower
from blocksight.referee.referee import Referee
from blocksight.vision.photo import load_photo

# Enough to see that something moved. A 720p frame gets there by the quick half-size decode.
GLANCE_LONG_SIDE = 480
# A camera is heard from every second. After this long without a word, it has stopped.
SILENCE_SECONDS = 2.0


class LiveTable:
    """Safe to share between threads. `stored` is only ever what is on disk."""

    def __init__(self, store: Store, table_id: str, referee: Referee) -> None:
        self.id, self.referee = table_id, referee
        self.stored: StoredGame | None = None
        self._store = store
        self._known: object = None
        self._lock = threading.Lock()
        self._camera: str | None = None
        self._frame_at = 0.0
        self._is_reading_frame = False
        self._catch_up()

    @property
    def camera(self) -> str:
        """none, live or stopped."""
        if self._camera is None:
            return "none"
        is_live = self._is_reading_frame or time.monotonic() - self._frame_at < SILENCE_SECONDS
        return "live" if is_live else "stopped"

    def see_frame(self, data: bytes, camera: str, by: Visitor) -> list[Event]:
        """Raises `camera-taken` while another camera is sending: two views never hold still."""
        self._check_free_for(camera)
        glance = load_photo(data, GLANCE_LONG_SIDE).bgr
        with self._lock:
            self._camera, self._frame_at, self._is_reading_frame = camera, time.monotonic(), True
            try:
                return self._see(
                    data,
                    by,
                    lambda: self.referee.see_frame(
                        glance, self._frame_at, lambda: load_photo(data)
                    ),
                )
            finally:
                self._frame_at, self._is_reading_frame = time.monotonic(), False

    def hear_from(self, camera: str) -> None:
        """A camera whose picture has not changed is still there. Raises `camera-taken`."""
        self._check_free_for(camera)
        self._camera, self._frame_at = camera, time.monotonic()

    def see_photo(self, data: bytes, by: Visitor) -> list[Event]:
        photo = load_photo(data)
        with self._lock:
            if time.monotonic() - self._frame_at >= SILENCE_SECONDS:
                self._camera = None
            return self._see(data, by, lambda: self.referee.see_photo(photo))

    def let_stand(self, place: int, by: Visitor) -> None:
        """Close the alert at this place of the log, if it is still open."""
        store = Store(self._store.database, by)
        with store.database.writing():
            if game_id := store.tables.get(self.id).game_id:
                stored = store.games.get(game_id)
                if (game := let_stand(stored.game, place)) is not stored.game:
                    store.games.update(stored, game, Cause.EDIT)

    def refresh(self, wait: bool = False) -> None:
        """Take in the players' changes. A look that is under way does that too."""
        if self._lock.acquire(blocking=wait):
            try:
                self._catch_up()
            finally:
                self._lock.release()

    def _check_free_for(self, camera: str) -> None:
        if camera != self._camera and self.camera == "live":
            raise BlocksightError(
                "camera-taken", "Another camera is watching this table. Stop that one first."
            )

    def _see(self, data: bytes, by: Visitor, look: Callable[[], list[Event]]) -> list[Event]:
        """Look, and store what changed. If a person changes the game meanwhile, look again."""
        while True:
            self._catch_up()
            before = self.referee.follower
            events = look()
            if self.referee.game is before.game:
                return events
            known, self._known = self._known, None  # so that a failed save is forgotten
            try:
                self._save(data, by, events, known, before)
            except ConflictError:
                continue
            return events

    def _catch_up(self) -> None:
        with self._store.database.reading():
            table = self._store.tables.get(self.id)
            if table != self._known:
                games, game_id = self._store.games, table.game_id
                self.stored = games.get(game_id) if game_id else None
                self.referee.take_up(self.stored.game if self.stored else None, table.is_left)
                self._known = table

    def _save(
        self, data: bytes, by: Visitor, events: list[Event], known: object, before: Follower
    ) -> None:
        store, referee = Store(self._store.database, Visitor(by.role)), self.referee
        game, pictures = referee.game, None
        assert game
        if events and referee.outline and not lifted(game):  # corrections are made on this picture
            pictures = [picture := picture_of(data)]
            corners = tuple((x * picture.width, y * picture.height) for x, y in referee.outline)
            game = replace(game, framing=Framing(corners))
        with store.database.writing():
            if self.stored and store.tables.get(self.id) != known:
                raise ConflictError(self.stored)
            if referee.follower.games_begun > before.games_begun or not self.stored:
                game = replace(game, place=store.tables.get(self.id).name)
                stored = store.games.add(game, pictures or (), cause=Cause.MOVE)
            else:
                was = self.stored.game
                moves = new_moves(was.entries, game.entries)
                cause = Cause.MOVE if moves else Cause.CAMERA
                game = replace(game, played_at=was.played_at)
                seated_moves = (move for move in moves if move.colour in was.computer)
                if any(is_as_shown(move, store.tables.offer(self.id)) for move in seated_moves):
                    game = replace(game, has_computer_moved=True)
                stored = store.games.update(self.stored, game, cause, pictures)
            store.revisions.thin_photos(stored.id)
            store.tables.seat(self.id, stored.id)
            seated = store.tables.get(self.id)
        referee.follower = replace(referee.follower, game=stored.game)
        self.stored, self._known = stored, seated


class OpenTables:
    """The tables in use. One that is forgotten is opened again from the store."""

    def __init__(self, most: int = 32) -> None:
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
