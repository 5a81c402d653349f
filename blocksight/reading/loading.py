"""From a position or a record in a file to its answer."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias, TypedDict, Unpack

from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field
from blocksight.engine.options import Options, parse_sides
from blocksight.games import files_of
from blocksight.model.game import Game
from blocksight.model.saved import spelt_out
from blocksight.reading.answer import Answer
from blocksight.reading.files import parse_games, read_file

if TYPE_CHECKING:
    from blocksight.calibration.profile import Profile

ProfileSource: TypeAlias = "Profile | str | os.PathLike[str] | None"


class Agreed(TypedDict, total=False):
    """What the players agreed or remember. Each is as the flag of its name, as text or lists."""

    scoring: str | None
    sides: str | Iterable[str | Iterable[str]] | None
    single_last: str | Iterable[str]
    final: bool
    left_over: Mapping[str, int]
    highest_head: str | Iterable[str] | None
    fine: str | Iterable[str]
    stand_in: str | None


def load(
    source: str | os.PathLike[str] | bytes,
    *,
    profile: ProfileSource = None,
    **agreed: Unpack[Agreed],
) -> Answer:
    """Judge the one position or record in a file, or in a file's bytes.

    What is given here overrules what the file was saved with. Raises BlocksightError for a file
    that cannot be used. A foul is not an error: see `Answer.legal`.
    """
    answer, *others = load_all(source, profile=profile, **agreed)
    if others:
        raise BlocksightError(
            "several-positions", f"The file holds {len(others) + 1} positions. Save one alone."
        )
    return answer


def load_all(
    source: str | os.PathLike[str] | bytes,
    *,
    profile: ProfileSource = None,
    **agreed: Unpack[Agreed],
) -> Iterator[Answer]:
    """As `load`, for a file that may hold several."""
    name = None if isinstance(source, bytes) else os.fspath(source)
    sets, count = {}, 0
    if profile is not None:  # a profile brings in the picture libraries
        from blocksight.reading.profiles import find_profile

        sets = dict(find_profile(profile).sets)
    for game, jpegs in parse_games(source if isinstance(source, bytes) else read_file(name or "")):
        if game.name in sets:
            game = game.with_record(files_of(game.name).with_set(game.record, sets[game.name]))
        count += 1
        yield Answer(as_agreed(game, agreed), name, None, jpegs)
    if not count:
        raise BlocksightError("empty-file", "The file holds no games.")


def options_of(agreed: Agreed, saved: Options | None = None) -> Options:
    """What was given, over what a file was saved with. Raises `bad-option`."""
    if unknown := sorted(agreed.keys() - Agreed.__optional_keys__):
        raise TypeError(f"unexpected keyword argument {unknown[0]!r}")
    options = saved or Options()
    return Options(
        scoring=agreed.get("scoring") or options.scoring,
        sides=parse_sides(agreed.get("sides")) or options.sides,
        stopped=agreed.get("final", False) or options.stopped,
    )


def as_agreed(game: Game, agreed: Agreed) -> Game:
    """The game with what was given, judged so that a bad option is refused here."""
    if (colour := agreed.get("stand_in")) is not None:
        game = game.with_record(game.rules.with_stand_ins(game.record, colour))
    answers = game.rules.answers_from(Field(dict(agreed)), game.answers)
    return spelt_out(replace(game, options=options_of(agreed, game.options), answers=answers))
