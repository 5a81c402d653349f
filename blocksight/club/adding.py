"""New games: from photos or a short film, or entered by hand."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from blocksight.club.pictures import picture_of, views_to_keep
from blocksight.club.settings import Settings
from blocksight.club.store import Cause, Picture, Store, StoredGame
from blocksight.club.views import GamePhotos
from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field
from blocksight.engine.options import Options
from blocksight.games import files_of, game_named
from blocksight.games.protocol import PhotoRequest
from blocksight.model.game import Game
from blocksight.model.rules import Json
from blocksight.model.saved import corners_from, edited
from blocksight.model.stamps import fingerprint, is_id, local_time, timestamp
from blocksight.reading.folders import date_of
from blocksight.reading.loading import Agreed, ProfileSource, as_agreed, options_of
from blocksight.reading.photos import answer_of, load_views, read
from blocksight.vision.photo import PhotoSource, file_bytes

# A camera whose clock is further ahead than any time zone does not know the date.
MAX_AHEAD = timedelta(days=1)
# No game is played in less.
ONE_SITTING = timedelta(minutes=10)


@dataclass(frozen=True)
class Upload:
    """The photos of one position, and what is said about them. The settings fill in the rest."""

    sources: Sequence[PhotoSource]
    agreed: Agreed = field(default_factory=Agreed)
    details: Json = field(default_factory=dict)
    """Editable keys, such as `players`."""
    game: str | None = None
    profile: ProfileSource = None
    corners: Sequence[Sequence[float]] | None = None
    name: str = ""
    """Of the first file, where it comes as bytes."""
    fingerprint: str | None = None
    """Of the original, where a browser has sent a smaller copy; and so for `taken_at`."""
    taken_at: datetime | None = None
    is_film: bool = False
    """The photos are frames that a browser has picked from a film."""


class Kept(NamedTuple):
    stored: StoredGame
    is_new: bool = False
    is_another_view: bool = False
    """The photo was added to the game that came before it."""


Keep = Callable[[str | None], Kept]
"""Stores a game that has been read. It takes the id of the one chosen just before, if any."""


def read_upload(store: Store, settings: Settings, upload: Upload) -> Keep:
    """The slow half of adding, which may run beside others. The same file twice is one game."""
    options_of(upload.agreed)  # a bad one is refused before the work
    sources = [
        each if isinstance(each, np.ndarray | Image.Image) else file_bytes(each)
        for each in upload.sources
    ]
    first = sources[0]
    mark = upload.fingerprint or fingerprint(first if isinstance(first, bytes) else first.tobytes())
    if known := store.games.from_file(mark):
        return lambda after: Kept(
            _with_newer_view(store, settings, _told_again(store, known, upload), after)
        )
    game, pictures = _read(settings, upload, sources)
    taken = upload.taken_at or _date_of(first, upload)
    if taken and taken >= datetime.now(UTC) + MAX_AHEAD:
        taken = None
    game = replace(game, played_at=timestamp(taken) if taken else None, is_dated=bool(taken))
    game = _with_details(replace(game, fingerprints=(mark,)), upload.details, upload.agreed)

    def keep(after: str | None) -> Kept:
        if after and not store.games.from_file(mark):
            with suppress(BlocksightError):  # it is another position
                if _may_be_one(earlier := store.games.get(after), game):
                    earlier = _from_files_of(game, earlier)
                    joined = GamePhotos(store, settings).add(earlier, sources, upload.is_film)
                    return Kept(joined, is_another_view=True)
        with store.database.writing():
            if known := store.games.from_file(mark):
                return Kept(_told_again(store, known, upload))
            return Kept(store.games.add(game, pictures), is_new=True)

    return keep


def entered(store: Store, settings: Settings, keys: Json) -> Game:
    """A game from its editable keys, or read from the kept `photo` within `corners`."""
    kind, profile, fields = game_named(keys.get("game", "")), settings.profile(), Field(dict(keys))
    if fields["photo"].given and not is_id(keys["photo"]):
        fields["photo"].refuse("the id of a photo")
    game = Game(kind, kind.empty(), Options(settings["scoring"]))
    if isinstance(keys.get("position"), dict):
        game = replace(game, record=kind.record_from(fields["position"]))
    elif fields["photo"].given:
        views = load_views([store.photos.get(keys["photo"]).jpeg])
        asked = PhotoRequest(profile, corners=corners_from(fields["corners"]))
        game = replace(answer_of(read(views, kind.name, asked), {}).played, options=game.options)
    if isinstance(keys.get("options"), dict):
        keys = {**keys, "options": {"scoring": settings["scoring"], **keys["options"]}}
    game = edited(game, keys)
    if kind.name in profile.sets and not kind.rules.pieces(game.record):
        game = game.with_record(files_of(kind.name).with_set(game.record, profile.sets[kind.name]))
    return game


def _read(
    settings: Settings, upload: Upload, sources: Sequence[PhotoSource]
) -> tuple[Game, list[Picture]]:
    views, finer = views_to_keep(sources)
    asked = PhotoRequest(settings.profile(upload.profile), upload.agreed, upload.corners)
    views = replace(views, is_film=views.is_film or upload.is_film)
    with ThreadPoolExecutor(1) as other:
        copies = [other.submit(picture_of, photo) for photo in finer]
        reading = read(views, settings.game(upload.game), asked)
    pictures = [copies[at].result() for at in reading.used]
    framing = reading.framing.zoomed(pictures[0].width / views.photos[reading.used[0]].width)
    answer = answer_of(replace(reading, framing=framing), settings.agreed(upload.agreed))
    return answer.played, pictures


def _with_newer_view(
    store: Store, settings: Settings, known: StoredGame, after: str | None
) -> StoredGame:
    """A game that was here takes in the one chosen just before it, if that is another view of its
    board and nobody has touched it."""
    if not after or after == known.id:
        return known
    with suppress(BlocksightError):  # it is another position
        newer, photos = store.games.get(after), GamePhotos(store, settings)
        has_no_other_names = newer.game.players.items() <= known.game.players.items()
        if newer.revision == 1 and has_no_other_names and _may_be_one(known, newer.game):
            known = photos.add(_from_files_of(newer.game, known), photos.jpegs(newer.photos))
            store.games.delete(newer.id)
            store.games.erase(newer.id)
    return known


def _from_files_of(other: Game, stored: StoredGame) -> StoredGame:
    marks = (*stored.game.fingerprints, *other.fingerprints)
    return replace(stored, game=replace(stored.game, fingerprints=marks))


def _may_be_one(earlier: StoredGame, game: Game) -> bool:
    """Whether two photos may be of one board with height, of which each hides a little."""
    one, other = (sum(c.score for c in g.verdict.colours.values()) for g in (earlier.game, game))
    times = [local_time(g.played_at) for g in (earlier.game, game) if g.played_at and g.is_dated]
    return bool(
        game.framing.camera
        and earlier.game.name == game.name
        and abs(one - other) <= len(earlier.game.verdict.colours)
        and not (times and max(times) - min(times) > ONE_SITTING)
    )


def _date_of(photo: object, upload: Upload) -> datetime | None:
    source = upload.sources[0]
    file = Path(source) if isinstance(source, str | os.PathLike) else upload.name
    return date_of(photo, file) if isinstance(photo, bytes) else None


def _told_again(store: Store, game_id: str, upload: Upload) -> StoredGame:
    """A game that is here takes what is said of it now. A table's habit changes nothing."""
    with store.database.writing():
        stored = store.games.get(game_id)
        is_final = upload.agreed.get("final") and not (
            stored.game.is_final or stored.game.is_reopened
        )
        game = as_agreed(stored.game, {**upload.agreed, "final": bool(is_final)})
        habits = ("seating", "place")
        details = {key: value for key, value in upload.details.items() if key not in habits}
        game = _with_details(game, details, upload.agreed)
        return stored if game == stored.game else store.games.update(stored, game, Cause.EDIT)


def _with_details(game: Game, details: Json, agreed: Agreed) -> Game:
    """Names add to those that it has, and a colour may go by any name that its rules know."""
    if details.get("players") is not None:
        names = Field(details["players"], "players").by_colour()
        players = {_colour(game, colour): name.value for colour, name in names.items()}
        details = {**details, "players": {**game.players, **players}}
    named = edited(game, details)
    return replace(named, options=game.options) if agreed.get("sides") else named


def _colour(game: Game, word: str) -> str:
    """One that the game lacks is kept as it was typed, and the game's advice then says so."""
    verdict = game.verdict
    for colour in verdict.colours:
        if word in (colour, verdict.name_of(colour)):
            return str(colour)
    with suppress(BlocksightError):
        alone = replace(game, options=Options(sides=((word,),))).verdict.side_colours
        return alone[0][0] if len(alone) == 1 < len(verdict.colours) else word
    return word
