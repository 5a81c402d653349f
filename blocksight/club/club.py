"""One data folder, and what people do with it."""

import copy
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path
from typing import IO, Self, Unpack

from blocksight.calibration.profile import Profile
from blocksight.club.adding import Kept, Upload, entered, read_upload
from blocksight.club.backup import SQLITE_START, ZIP_START, is_backup, restore_backup, write_backup
from blocksight.club.importing import import_games
from blocksight.club.kept import KeptGame
from blocksight.club.live import LiveTable, OpenTables
from blocksight.club.settings import Settings
from blocksight.club.standings import Day, League, Standings
from blocksight.club.store import FILE_NAME, Cause, Store, StoredGame, Visitor
from blocksight.club.store.merging import Imported
from blocksight.club.views import GamePhotos
from blocksight.engine.errors import BlocksightError, file_errors
from blocksight.export.writing import OWNER_ONLY, whole_file
from blocksight.model.rules import Json
from blocksight.model.saved import edited, game_to_dict
from blocksight.model.stamps import midday, timestamp
from blocksight.reading.answer import Answer
from blocksight.reading.files import MAX_HISTORY_BYTES
from blocksight.reading.loading import Agreed, ProfileSource
from blocksight.reading.photos import read_views
from blocksight.reading.profiles import default_data_folder
from blocksight.referee import Referee
from blocksight.vision.photo import PhotoSource

FileName = str | os.PathLike[str]


class Club:
    """A history of games, with its settings and profiles. Safe to share between threads.

    `folder` is by default the user's data folder, and `max_bytes` limits its database. The shell,
    the web app and other programs may have the same one open at once.
    """

    def __init__(self, folder: FileName | None = None, *, max_bytes: int | None = None) -> None:
        self.folder = Path(folder or default_data_folder()).expanduser().resolve()
        self.store = Store.in_folder(self.folder, max_bytes)
        self.settings = Settings(self.store)
        self.profiles = self.settings.profiles
        self._league, self._tables = League(self.store.database), OpenTables()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.store.close()

    def as_guest(self, since: datetime) -> Self:
        """The same club, in which only the games begun since then can be seen or changed."""
        guest = copy.copy(self)
        guest.store = Store(self.store.database, Visitor("guest", timestamp(since)))
        return guest

    def add(
        self,
        photo: "PhotoSource | list[PhotoSource]",
        *,
        players: Mapping[str, str] | None = None,
        title: str | None = None,
        played_at: date | str | None = None,
        game: str | None = None,
        corners: Sequence[Sequence[float]] | None = None,
        profile: ProfileSource = None,
        **agreed: Unpack[Agreed],
    ) -> KeptGame:
        """Read a photo, a short film or a list of views, and keep the game: by default as final.

        The keywords from `game` on are those of `read_photo`, over the club's settings. A photo
        that is here already gives its game. Raises `deleted-game` if that was deleted.
        """
        if isinstance(played_at, date):
            is_exact = isinstance(played_at, datetime)
            played_at = (played_at if is_exact else midday(played_at)).isoformat()
        given = {"players": players and dict(players), "title": title, "played_at": played_at}
        details = {key: value for key, value in given.items() if value is not None}
        sources = photo if isinstance(photo, list) else [photo]
        upload = Upload(sources, {"final": True, **agreed}, details, game, profile, corners)
        stored, is_new, _ = self.keep(upload)
        return KeptGame.of({"id": stored.id, **game_to_dict(stored.game)}, not is_new)

    def games(self) -> list[KeptGame]:
        """Newest first."""
        return [*map(KeptGame.of, self.store.games.everything())]

    def standings(self, start: Day = None, end: Day = None) -> Standings:
        """A row for each player, from the settled games of these days and those between."""
        return self._league.standings(start, end, self.store.visitor.since)

    def backup(self, file: FileName) -> None:
        """Write everything to one zip file. Only an earlier backup is ever replaced."""
        file = Path(file)
        if file.is_file() and file.stat().st_size:
            with file_errors(), file.open("rb") as stream:
                start = stream.read(100)
            if not (start.startswith(ZIP_START) and FILE_NAME.encode() in start):
                message = f"{file} is there already, and is no backup. Use another name."
                raise BlocksightError("not-ours", message)
        with whole_file(file, OWNER_ONLY) as stream:
            write_backup(self.store, stream)

    def restore(self, file: FileName | IO[bytes]) -> Imported:
        """Add the games that the club lacks, all or none, from a backup or any file of games."""
        if isinstance(file, str | os.PathLike):
            with file_errors():
                stream = Path(file).open("rb")  # noqa: SIM115 - its errors differ from the rest
            with stream:
                return self.restore(stream)
        start = file.read(len(SQLITE_START))
        file.seek(0)
        if not is_backup(start):
            return import_games(self.store, file.read(MAX_HISTORY_BYTES + 1))
        imported = restore_backup(self.store, file)
        self._tables.forget()
        return imported

    # The rest is for the shell and the web app, and may change.

    @property
    def photos(self) -> GamePhotos:
        return GamePhotos(self.store, self.settings)

    def read(self, upload: Upload) -> Answer:
        """With the club's settings, and nothing kept."""
        game, profile = self.settings.game(upload.game), self.settings.profile(upload.profile)
        agreed = self.settings.agreed(upload.agreed)
        answer = read_views(upload.sources, game=game, profile=profile, **agreed)
        return replace(answer, source=upload.name)

    def keep(self, upload: Upload, after: str | None = None) -> Kept:
        """The game that the photos show. They join the game `after` if they show its board."""
        return read_upload(self.store, self.settings, upload)(after)

    def enter(self, keys: Json) -> StoredGame:
        """A game from its editable keys. It takes over the held `photo`, if one is named."""
        game, photo_id = entered(self.store, self.settings, keys), keys.get("photo")
        with self.store.database.writing():
            pictures = [self.store.photos.take_waiting(photo_id)] if photo_id else []
            return self.store.games.add(game, pictures)

    def change(self, stored: StoredGame, changes: Json) -> StoredGame:
        game = edited(stored.game, changes)
        if game.hints and not stored.game.hints and self.store.visitor.is_guest:
            raise BlocksightError("host-only", "Only the host can turn hints back on.")
        return self.store.games.update(stored, game, Cause.EDIT)

    def go_back(self, stored: StoredGame, revision: int) -> StoredGame:
        """Make an earlier revision, with its photos, the newest."""
        with self.store.database.writing():
            earlier = self.store.revisions.get(stored.id, revision)
            game = earlier.game
            if self.store.visitor.is_guest and not stored.game.hints:
                game = replace(game, hints=False)
            return self.store.games.update(stored, game, Cause.RESTORE, earlier.photos)

    def erase(self, game_id: str) -> None:
        self.store.games.erase(game_id)
        self._league.forget()

    def table(self, table_id: str) -> LiveTable:
        """Raises `not-found`, also if its game is out of this visitor's sight."""
        self.store.tables.get(table_id)

        def from_store() -> LiveTable:
            settings = self.settings
            referee = Referee(settings.game(), settings.profile(), settings.agreed())
            return LiveTable(Store(self.store.database), table_id, referee)

        return self._tables.get(table_id, from_store)

    def choose(self, settings: Json) -> None:
        """Change settings. The referees take them up at once."""
        self.settings.update(settings)
        self._tables.forget()

    def save_profile(self, profile: Profile, is_chosen: bool = True) -> None:
        self.profiles.save(profile)
        if is_chosen:
            self.settings.update({"profile": profile.name})
        self._tables.forget()

    def delete_profile(self, name: str) -> None:
        self.profiles.delete(name)
        self._tables.forget()
