"""The photos of a saved game: adding one, removing one, and reading them again."""

from collections.abc import Sequence
from dataclasses import replace

from flask import Blueprint, Response, request

from blocksight.club.pictures import picture_of
from blocksight.club.store import Cause, Picture, StoredGame, StoredPhoto
from blocksight.engine.errors import BlocksightError, NoBoardError
from blocksight.engine.fields import Field
from blocksight.engine.options import Options
from blocksight.games import game_named
from blocksight.games.protocol import PhotoReading, PhotoRequest
from blocksight.model.framing import Point
from blocksight.model.game import Game
from blocksight.model.saved import corners_from, edited, spelt_out
from blocksight.reading.photos import MAX_VIEWS, Views, load_views, read
from blocksight.vision.photo import MAX_FILE_BYTES
from blocksight.webui.access import accepts_upload
from blocksight.webui.api.bodies import answer_with, game_to_change, json_body, uploaded
from blocksight.webui.api.settings import chosen_profile
from blocksight.webui.services import services

blueprint = Blueprint("views", __name__)


@blueprint.post("/games/<game_id>/reread")
def reread(game_id: str) -> Response:
    """With other corners, as another game, or with the players' answers as evidence."""
    body = json_body(("revision", "corners", "game", "options"))
    stored = game_to_change(game_id, body)
    game, corners = stored.game, corners_from(Field(body)["corners"])
    if "options" in body:
        game = edited(game, {"options": body["options"]})
    choice = body.get("game") or game.name
    if choice == game.name and "corners" not in body:
        corners = game.framing.corners
    return _read_again(stored, game, stored.photos, corners, choice)


@blueprint.delete("/games/<game_id>/photos/<photo_id>")
def remove_photo(game_id: str, photo_id: str) -> Response:
    stored = game_to_change(game_id, request.args)
    game, others = stored.game, [photo for photo in stored.photos if photo.id != photo_id]
    if len(others) == len(stored.photos):
        raise BlocksightError("not-found", "This game has no such photo.")
    if not others:
        bare = replace(game, framing=type(game.framing)())
        return answer_with(services().store.games.update(stored, bare, Cause.PHOTO, ()))
    corners = game.framing.corners if others[0] == stored.photos[0] else None
    return _read_again(stored, game, others, corners, game.name)


@blueprint.post("/games/<game_id>/photos")
@accepts_upload(MAX_FILE_BYTES)
def add_photo(game_id: str) -> Response:
    """Or a film, whose best frames are added."""
    upload = uploaded("photo")
    stored = game_to_change(game_id, request.form)
    game, count, jpegs = stored.game, len(stored.photos), jpegs_of(stored.photos)
    if count >= MAX_VIEWS:
        raise BlocksightError(
            "too-many-photos", f"A game holds at most {MAX_VIEWS} photos. Remove one first."
        )
    asked = PhotoRequest(chosen_profile(), game.answers, game.framing.corners)

    def with_more(data: bytes) -> tuple[PhotoReading, list[Picture]]:
        kept, new = load_views(jpegs), load_views([data])
        photos = [*kept.photos, *new.photos][:MAX_VIEWS]
        views = Views(photos, [*kept.names, *new.names][:MAX_VIEWS], new.remarks, new.is_film)
        reading = read(views, game.name, asked)
        if max(reading.used) < count or reading.used[0] != 0:
            if count > max(reading.used):
                read(new, game.name, replace(asked, corners=None))  # raises the reason, if it knows
                raise NoBoardError("This photo does not add a clear view of the same board.")
            raise NoBoardError(
                "The game's own photo shows no board. Start a new game from this one."
            )
        return reading, [picture_of(photos[at]) for at in reading.used if at >= count]

    reading, added = services().queue.decode(upload.stream, with_more)
    return _save(stored, game, reading, [*stored.photos, *added])


def jpegs_of(photos: Sequence[StoredPhoto]) -> list[bytes]:
    if not photos:
        raise BlocksightError("no-photo", "This game was entered without a photo.")
    return [services().store.photos.get(photo.id).jpeg for photo in photos]


def _read_again(
    stored: StoredGame,
    game: Game,
    photos: Sequence[StoredPhoto],
    corners: Sequence[Point] | None,
    choice: str,
) -> Response:
    jpegs, asked = jpegs_of(photos), PhotoRequest(chosen_profile(), game.answers, corners)
    reading = services().queue.run(lambda: read(load_views(jpegs), choice, asked))
    first = photos[reading.used[0]]
    return _save(stored, game, reading, [first, *(photo for photo in photos if photo != first)])


def _save(
    stored: StoredGame, game: Game, reading: PhotoReading, photos: Sequence[Picture | StoredPhoto]
) -> Response:
    """What the players agreed stays, and so do the moves."""
    if reading.game == game.name:
        record = game.rules.corrected(game.record, game.with_agreed_keys(reading.record))
        game = replace(game.with_record(record), answers=game.answers)
    else:
        options = Options(game.options.scoring, stopped=game.options.stopped)
        game = replace(
            game,
            kind=game_named(reading.game),
            record=reading.record,
            options=options,
            answers={},
            stood=frozenset(),
        )
    game = spelt_out(replace(game, framing=reading.framing))
    return answer_with(services().store.games.update(stored, game, Cause.PHOTO, photos))
