"""From a photo or a short film to a game that is ready to be stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from blocksight.club.importing import fingerprint
from blocksight.club.pictures import picture_of
from blocksight.club.store import Cause, Store, StoredGame
from blocksight.club.store.photos import Picture
from blocksight.games.protocol import PhotoReading, PhotoRequest
from blocksight.model.game import Game
from blocksight.model.saved import edited, spelt_out
from blocksight.model.stamps import timestamp
from blocksight.reading.folders import date_of
from blocksight.reading.loading import Agreed
from blocksight.reading.photos import Views, answer_of, load_views, read

# A camera whose clock is further ahead than any time zone does not know the date.
MAX_AHEAD = timedelta(days=1)


@dataclass(frozen=True)
class Addition:
    game: Game
    pictures: Sequence[Picture]
    fingerprint: str

    def keep(self, store: Store) -> StoredGame:
        return store.games.add(self.game, self.pictures, fingerprint=self.fingerprint)

    def keep_once(self, store: Store, players: Mapping[str, str]) -> tuple[StoredGame, bool]:
        """The stored game, and whether it is new. The same file twice is one game."""
        with store.database.writing():
            if not (known := store.games.find(None, self.fingerprint)):
                return replace(self, game=_named(self.game, players)).keep(store), True
            was_deleted, stored = store.games.restore(known), store.games.get(known)
            game = _named(stored.game, players)
            if self.game.options.stopped and not game.is_final:
                game = game.made_final(True)
            if game != stored.game:
                stored = store.games.update(stored, game, Cause.EDIT)
            return stored, was_deleted


def read_file(
    data: bytes, file_name: str, choice: str, request: PhotoRequest, agreed: Agreed
) -> Addition:
    """It is the file itself that is read, and not the smaller copy that is kept."""
    views = load_views([data])
    reading = read(views, choice, request)
    pictures = [picture_of(views.photos[at]) for at in reading.used]
    game = spelt_out(answer_of(in_kept_pixels(reading, views, pictures[0].width), agreed).played)
    taken = date_of(data, file_name)
    if taken and taken < datetime.now(UTC) + MAX_AHEAD:
        game = replace(game, played_at=timestamp(taken))
    return Addition(game, pictures, fingerprint(data))


def in_kept_pixels(reading: PhotoReading, views: Views, kept_width: int) -> PhotoReading:
    zoom = kept_width / views.photos[reading.used[0]].width
    return replace(reading, framing=reading.framing.zoomed(zoom))


def _named(game: Game, players: Mapping[str, str]) -> Game:
    """A colour may go by what its tiles are called. Those not in this game are left out."""
    verdict = game.verdict
    names = {
        c: name
        for c in verdict.colours
        if (name := players.get(verdict.name_of(c), players.get(c)))
    }
    return edited(game, {"players": {**game.players, **names}})
