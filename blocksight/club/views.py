"""The photos of a kept game: adding one, removing one, and reading them again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from blocksight.club.pictures import picture_of
from blocksight.club.settings import Settings
from blocksight.club.store import Cause, Picture, Store, StoredGame, StoredPhoto
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.engine.fields import Field
from blocksight.engine.options import Options
from blocksight.games import game_named
from blocksight.games.protocol import PhotoReading, PhotoRequest
from blocksight.model.framing import Framing, Point
from blocksight.model.game import Game
from blocksight.model.rules import Json
from blocksight.model.saved import corners_from, edited, spelt_out
from blocksight.reading.photos import MAX_VIEWS, Views, load_views, read
from blocksight.vision.photo import PhotoSource


@dataclass(frozen=True)
class GamePhotos:
    _store: Store
    _settings: Settings

    def jpegs(self, photos: Sequence[StoredPhoto]) -> list[bytes]:
        if not photos:
            raise BlocksightError("no-photo", "This game was entered without a photo.")
        return [self._store.photos.get(photo.id).jpeg for photo in photos]

    def hold(self, data: bytes) -> StoredPhoto:
        """Keep a photo that shows no board for a while, so that a person can place its corners."""
        self._store.photos.erase_abandoned()
        return self._store.photos.add(picture_of(load_views([data]).photos[0]))

    def reread(self, stored: StoredGame, changes: Json) -> StoredGame:
        """With other `corners`, as another `game`, or with the answers in `options` as evidence."""
        game, corners = stored.game, corners_from(Field(dict(changes))["corners"])
        if "options" in changes:
            game = edited(game, {"options": changes["options"]})
        choice = changes.get("game") or game.name
        if choice == game.name and "corners" not in changes:
            corners = game.framing.corners
        return self._read_again(stored, game, stored.photos, corners, choice)

    def remove(self, stored: StoredGame, photo_id: str) -> StoredGame:
        game, others = stored.game, [photo for photo in stored.photos if photo.id != photo_id]
        if len(others) == len(stored.photos):
            raise BlocksightError("not-found", "This game has no such photo.")
        if stored.photos[0].id == photo_id:
            game = replace(game, framing=Framing(), fingerprints=())
        game = replace(game, fingerprints=game.fingerprints[:1])  # it may have been any of the rest
        if not others:
            return self._store.games.update(stored, game, Cause.PHOTO, ())
        return self._read_again(stored, game, others, game.framing.corners, game.name)

    def add(
        self, stored: StoredGame, data: Sequence[PhotoSource], is_film: bool = False
    ) -> StoredGame:
        """More photos of the same position, or a film, whose best frames are added."""
        game, count = stored.game, len(stored.photos)
        if count >= MAX_VIEWS:
            raise BlocksightError(
                "too-many-photos", f"A game holds at most {MAX_VIEWS} photos. Remove one first."
            )
        asked = PhotoRequest(self._settings.profile(), game.answers, game.framing.corners)
        kept, new = load_views(self.jpegs(stored.photos)), load_views(data)
        photos, names = [*kept.photos, *new.photos][:MAX_VIEWS], [*kept.names, *new.names]
        reading = read(
            Views(photos, names[:MAX_VIEWS], new.remarks, is_film or new.is_film), game.name, asked
        )
        if max(reading.used) < count:
            read(new, game.name, replace(asked, corners=None))  # raises the reason, if it knows
            raise NoBoardError("This photo does not add a clear view of the same board.")
        if reading.used[0] != 0:
            raise NoBoardError(
                "The game's own photo shows no board. Start a new game from this one."
            )
        added = [picture_of(photos[at]) for at in reading.used if at >= count]
        return self._save(stored, game, reading, [*stored.photos, *added])

    def _read_again(
        self,
        stored: StoredGame,
        game: Game,
        photos: Sequence[StoredPhoto],
        corners: Sequence[Point] | None,
        choice: str,
    ) -> StoredGame:
        asked = PhotoRequest(self._settings.profile(), game.answers, corners)
        reading = read(load_views(self.jpegs(photos)), choice, asked)
        first = photos[reading.used[0]]
        return self._save(stored, game, reading, [first, *(p for p in photos if p != first)])

    def _save(
        self,
        stored: StoredGame,
        game: Game,
        reading: PhotoReading,
        photos: Sequence[Picture | StoredPhoto],
    ) -> StoredGame:
        """What the players agreed stays, and so do the moves."""
        if reading.game == game.name:
            game = game.with_record(game.rules.read_again(game.record, reading.record))
        else:
            game = replace(
                game,
                kind=game_named(reading.game),
                record=reading.record,
                options=Options(game.options.scoring, stopped=game.options.stopped),
                answers={},
                stood=frozenset(),
            )
        game = spelt_out(replace(game, framing=reading.framing))
        return self._store.games.update(stored, game, Cause.PHOTO, photos)
