"""From photos or a short film of one position to an answer, whichever game they show."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack

import numpy as np
from PIL import Image

from blocksight.engine.errors import BlocksightError, NoBoardError, file_errors
from blocksight.engine.verdict import Advice
from blocksight.games import AUTO, candidates, game_named, reader_of, titles
from blocksight.games.protocol import PhotoReading, PhotoRequest
from blocksight.model.game import Game
from blocksight.reading.answer import Answer
from blocksight.reading.loading import Agreed, ProfileSource, as_agreed, options_of
from blocksight.reading.profiles import find_profile
from blocksight.vision.film import START_BYTES, Film, is_film
from blocksight.vision.photo import Photo, PhotoSource, file_bytes, load_photo

# All the views of a position are in memory at once.
MAX_VIEWS = 8
FRAMES_OF_A_FILM = 5
DARK_LEVEL = 55  # of 255
# An array is read again with red and blue swapped only if more cells than this are in doubt.
SWAPPED_DOUBTS = 8
SWAPPED = Advice(
    "channel-order",
    "This array makes sense only with red and blue swapped. Arrays are read as BGR: "
    "pass array[..., ::-1], or the Pillow image itself.",
)


@dataclass(frozen=True)
class Views:
    """The pictures of one position."""

    photos: Sequence[Photo]
    names: Sequence[str]
    """What a message calls each."""
    remarks: tuple[Advice, ...] = ()
    is_film: bool = False


def read_photo(
    source: PhotoSource,
    *,
    game: str = AUTO,
    corners: Sequence[Sequence[float]] | None = None,
    profile: ProfileSource = None,
    **agreed: Unpack[Agreed],
) -> Answer:
    """Find the board in a photo or a short film, read it, and judge the position.

    `source` is a path, a file's bytes, an open file, a Pillow image, or an array as OpenCV loads
    it (BGR). `corners` skips the search for a board of squares: four (x, y) in the upright photo,
    clockwise. `profile` is a saved profile's name or file. The rest are as the flags.

    Raises NoBoardError if no whole board is in the photo, and BlocksightError for any other input
    that cannot be used. A foul is not an error: see `Answer.legal`.
    """
    return read_views([source], game=game, corners=corners, profile=profile, **agreed)


def read_views(
    sources: Sequence[PhotoSource],
    *,
    game: str = AUTO,
    corners: Sequence[Sequence[float]] | None = None,
    profile: ProfileSource = None,
    **agreed: Unpack[Agreed],
) -> Answer:
    """As `read_photo`, for photos of one position from any sides. The first gives the frame."""
    options_of(agreed)  # a bad one is refused before the work
    request = PhotoRequest(find_profile(profile), agreed, corners)
    views, is_array = load_views(sources), isinstance(sources[0], np.ndarray)
    try:
        answer = answer_of(read(views, game, request), agreed)
    except NoBoardError:
        if is_array and _doubts_when_swapped(views, game, request) is not None:
            raise NoBoardError(SWAPPED.message) from None
        raise
    if is_array and len(answer.uncertain) > SWAPPED_DOUBTS:
        doubts = _doubts_when_swapped(views, game, request)
        if doubts is not None and doubts < len(answer.uncertain) / 2:
            answer = replace(answer, played=with_advice(answer.played, SWAPPED))
    return replace(answer, source=_name_of(sources[0]))


def load_views(sources: Sequence[PhotoSource]) -> Views:
    """Decode photos, and the best frames of films. Of several, a damaged one is left out."""
    if not 1 <= len(sources) <= MAX_VIEWS:
        raise BlocksightError(
            "bad-option", f"Combine from 1 to {MAX_VIEWS} photos of one position."
        )
    photos: list[Photo] = []
    names: list[str] = []
    remarks, errors, has_film = [], [], False
    for number, source in enumerate(sources, 1):
        name = _name_of(source) or f"Photo {number}"
        try:
            if isinstance(loaded := _photo_or_film(source), Photo):
                photos, names = [*photos, loaded], [*names, name]
                continue
        except BlocksightError as error:
            if len(sources) > 1 and error.code == "not-found":
                raise BlocksightError(error.code, f"{name}: {error.message}") from None
            errors.append(error)
            remarks.append(_left_out(name, error.message))
            continue
        frames, trouble = loaded
        photos, names, has_film = photos + frames, names + ["A frame"] * len(frames), True
        remarks += [Advice(trouble.code, trouble.message)] if trouble else []
    if not photos:
        raise errors[0]
    return Views(photos[:MAX_VIEWS], names[:MAX_VIEWS], tuple(remarks), has_film)


def read(views: Views, choice: str, request: PhotoRequest) -> PhotoReading:
    """Show the views to each game in turn. Raises NoBoardError with a reason, if one is known."""
    for game in candidates(choice):

        def is_another_game(photo: Photo, game: str = game) -> bool:
            others = (each for each in candidates(choice) if each != game)
            return any(reader_of(each).is_plainly_shown(photo) for each in others)

        asked = replace(
            request,
            is_any_game=choice == AUTO,
            is_another_game=is_another_game,
            is_film=views.is_film,
        )
        try:
            reading = reader_of(game).read(game, views.photos, asked)
        except NoBoardError as refusal:
            if refusal.message:  # this game knows its board, so it is no other's
                raise
            continue
        unused = dict.fromkeys(
            name for at, name in enumerate(views.names) if at not in reading.used
        )
        left_out = (_left_out(name, "It shows no clear, whole board.") for name in unused)
        advice = (*reading.framing.advice, *views.remarks, *left_out)
        return replace(reading, framing=replace(reading.framing, advice=advice))
    raise no_board([], choice, views.photos[0])


def no_board(
    refusals: Sequence[NoBoardError], choice: str, photo: Photo | None = None
) -> NoBoardError:
    """The first refusal that has a reason, or else one that claims only what is known."""
    remedy = "Take a sharp photo of the whole board."
    if photo and np.quantile(photo.bgr[::8, ::8], 0.99) < DARK_LEVEL:
        remedy = "The photo is too dark. Turn on a light and take it again."
    plain = f"No {titles(choice)} board was found. {remedy}"
    return next((each for each in refusals if each.message), NoBoardError(plain))


def answer_of(reading: PhotoReading, agreed: Agreed) -> Answer:
    game = as_agreed(
        Game(game_named(reading.game), reading.record, framing=reading.framing), agreed
    )
    return Answer(game, None, reading.overlay)


def with_advice(game: Game, advice: Advice) -> Game:
    return replace(game, framing=replace(game.framing, advice=(advice, *game.framing.advice)))


def _photo_or_film(source: PhotoSource) -> Photo | tuple[list[Photo], BlocksightError | None]:
    if isinstance(source, np.ndarray | Image.Image):
        return load_photo(source)
    if isinstance(source, str | os.PathLike) and Path(source).is_file():
        with file_errors(), Path(source).open("rb") as file:
            if is_film(file.read(START_BYTES)):
                return _best_frames(Path(source))
    if not is_film(data := file_bytes(source)):
        return load_photo(data)
    with TemporaryDirectory() as folder:  # OpenCV plays only files
        Path(folder, "film").write_bytes(data)
        return _best_frames(Path(folder, "film"))


def _best_frames(file: Path) -> tuple[list[Photo], BlocksightError | None]:
    frames, trouble = Film(file).sharp_frames(FRAMES_OF_A_FILM)
    return [load_photo(frame) for frame in frames], trouble


def _left_out(name: str, reason: str) -> Advice:
    shown = "".join(letter if letter.isprintable() else "?" for letter in Path(name).name)
    return Advice("view-left-out", f"{shown} was left out. {reason}")


def _name_of(source: PhotoSource) -> str | None:
    return os.fspath(source) if isinstance(source, str | os.PathLike) else None


def _doubts_when_swapped(views: Views, choice: str, request: PhotoRequest) -> int | None:
    """How many cells are in doubt with red and blue exchanged; None if no game is found so."""
    swapped = [replace(p, bgr=p.bgr[..., ::-1].copy(), original=None) for p in views.photos]
    with suppress(BlocksightError):
        reading = read(replace(views, photos=swapped), choice, request)
        answer = answer_of(reading, {})
        return len(answer.uncertain) if answer.winners else None
    return None
