"""A game as JSON: the versioned form in which it is stored, exported and sent to the pages."""

from dataclasses import asdict, replace
from datetime import datetime
from typing import Any

from blocksight.engine.errors import BlocksightError
from blocksight.engine.fields import Field
from blocksight.engine.levels import checked_level
from blocksight.engine.options import Options
from blocksight.engine.verdict import Advice
from blocksight.model.framing import Framing, Point
from blocksight.model.game import Game, Pending
from blocksight.model.names import MAX_TEXT_LENGTH, name_key, one_line
from blocksight.model.pending import corrected, ended
from blocksight.model.rules import BoardGame, Json, Rules
from blocksight.model.stamps import is_fingerprint, is_id, timestamp

SCHEMA = 1
"""Of every JSON answer."""
# Earlier versions lack only keys, so they are read in the same way.
VERSION = 3
EDITABLE = (
    *("position", "options", "players", "seating", "computer", "title", "place"),
    *("played_at", "hints", "distinct", "final"),
)
# Far outside any photo. They also keep out infinity and NaN, which JSON cannot carry.
_MAX_PIXEL, _MAX_CAMERA_ENTRY = 1e6, 1e12
# Advice that follows from the game, and so is not kept with its photo.
_WORKED_OUT = ("single-not-last", "stand-in", "not-as-drawn", "answer-withdrawn", "name-unplaced")
_MAX_REMARKS, _MAX_ENTRIES = 100, 2000


def game_to_dict(game: Game) -> dict[str, Any]:
    return {
        "version": VERSION,
        "game": game.name,
        "title": game.title,
        "played_at": game.played_at,
        "players": dict(game.players),
        "options": {"single_last": {}, **game.options.to_dict(), **game.answers},
        "position": position_keys(game),
        "record": game.rules.history_keys(game.record),
        "hints": game.hints,
        "stood": sorted(game.stood),
        "reopened": game.is_reopened,
        **({"pending": _pending_to_dict(game.rules, game.pending)} if game.pending else {}),
        "dated": game.is_dated,
        "distinct": game.is_distinct,
        "computer": dict(game.computer),
        "computer_moved": game.has_computer_moved,
        "place": game.place,
        "fingerprints": list(game.fingerprints),
    }


def position_keys(game: Game) -> dict[str, Any]:
    """The board, its doubts and its place in the photo."""
    framing = game.framing
    return {
        "tile_names": {},
        **game.rules.position_keys(game.record),
        "uncertain": [list(cell) for cell in game.verdict.uncertain],
        "corners": framing.corners and [[round(x, 1), round(y, 1)] for x, y in framing.corners],
        **({"camera": [list(row) for row in framing.camera]} if framing.camera else {}),
        "advice": [asdict(advice) for advice in framing.advice],
    }


def result_keys(game: Game) -> dict[str, Any]:
    verdict = game.verdict
    return {
        "scoring": game.options.scoring,
        "sides": [side.to_dict() for side in verdict.sides],
        "places": list(verdict.places),
        "winners": list(verdict.winners),
        "reason": verdict.reason,
        "finished": verdict.finished,
        "legal": verdict.legal,
        "provisional": verdict.provisional,
    }


def answer_keys(game: Game, source: str | None = None) -> dict[str, Any]:
    """What `--json` prints."""
    verdict, position = game.verdict, position_keys(game)
    if "record" in position:
        position["record"]["players"] = dict(game.players)
    return {
        "schema": SCHEMA,
        "source": source,
        "game": game.name,
        **position,
        **result_keys(game),
        "violations": [violation.to_dict() for violation in verdict.violations],
        "colours": {str(name): each.to_dict() for name, each in verdict.colours.items()},
        "questions": [question.to_dict() for question in verdict.questions],
        "advice": [asdict(advice) for advice in game.advice],
        **game.answers,
        "single_last": dict(verdict.single_last),
        "stopped": game.options.stopped,
    }


def summary_keys(game: Game) -> dict[str, Any]:
    """Enough to list the game without judging it again."""
    return {
        "game": game.name,
        "title": game.title,
        "played_at": game.played_at,
        "players": dict(game.players),
        "tile_names": dict(game.verdict.tile_names),
        "colours": list(game.verdict.colours),
        "result": result_keys(game),
        "dated": game.is_dated,
        "computer": dict(game.computer),
        "computer_moved": game.has_computer_moved,
        "place": game.place,
        "unsettled": game.why_unsettled,
    }


def saved_game(kind: BoardGame, data: Json) -> Game:
    """From JSON that is not trusted. Raises BlocksightError for what cannot be judged."""
    saved = Field(dict(data))
    if saved["version"].value is not None and saved["version"].whole(1, 10**6) > VERSION:
        raise BlocksightError(
            "newer-format", "This game was saved by a newer blocksight. Update blocksight."
        )
    game = Game(kind, kind.record_from(saved["position"], saved["record"]))
    return replace(
        _with_details(replace(game, framing=framing_from(saved["position"])), saved),
        stood=_stood(saved, game),
        pending=_pending(kind, saved["pending"]) if saved["pending"].given else None,
        is_reopened=saved["reopened"].flag(),
        has_computer_moved=saved["computer_moved"].flag(),
        is_dated=saved["dated"].flag(True),
        fingerprints=tuple(
            f.value for f in saved["fingerprints"].items(100) if is_fingerprint(f.value)
        ),
        file_id=data["id"] if is_id(data.get("id")) else None,
    )


def edited(game: Game, changes: Json) -> Game:
    """The game with some of its JSON keys replaced, each whole."""
    fields = Field(dict(changes))
    if "position" in changes:
        if not isinstance(changes["position"], dict):
            fields["position"].refuse("an object")
        game = replace(
            corrected(game, fields["position"]), framing=framing_from(fields["position"])
        )
    game = ended(game) if fields["final"].flag() else game
    before, game = game.seats, _with_details(game, fields)
    sides = game.options.sides
    if fields["seating"].given:
        sides = game.seats.best(fields["seating"].whole(2, 4)) or sides
    if sides and game.players != before.players and "options" not in changes:
        sides = game.seats.renamed(sides, before)
    if sides != game.options.sides:
        game = replace(game, options=replace(game.options, sides=sides))
    return game.made_final(fields["final"].flag()) if "final" in changes else game


def _stood(saved: Field, game: Game) -> frozenset[int]:
    places = (place.whole(0, _MAX_ENTRIES) for place in saved["stood"].items(_MAX_ENTRIES))
    return frozenset(at for at in places if at < len(game.entries))


def _pending(kind: BoardGame, saved: Field) -> Pending:
    seen = Game(kind, kind.record_from(saved["position"], saved["record"]))
    return Pending(seen.record, _stood(saved, seen))


def _pending_to_dict(rules: Rules[Any], pending: Pending) -> dict[str, Any]:
    return {
        "position": rules.position_keys(pending.record),
        "record": rules.history_keys(pending.record),
        "stood": sorted(pending.stood),
    }


def _with_details(game: Game, fields: Field) -> Game:
    """With each key that is given, other than those of the board."""
    given = fields.value
    if "options" in given:
        if not isinstance(given["options"], dict):
            fields["options"].refuse("an object")
        game = with_options(game, given["options"])
    if "players" in given:
        names = {colour: _text(name) for colour, name in fields["players"].by_colour().items()}
        spellings = {name_key(name): name for name in reversed(names.values())}
        players = {colour: spellings[name_key(name)] for colour, name in names.items() if name}
        game = replace(game, players=players)
    if "computer" in given:
        levels = {c: level for c, level in fields["computer"].by_colour().items() if level.given}
        game = replace(
            game, computer={c: checked_level(level.value) for c, level in levels.items()}
        )
    if "place" in given:
        game = replace(game, place=_text(fields["place"]))
    if "title" in given:
        game = replace(game, title=_text(fields["title"]))
    if fields["played_at"].given:
        game = replace(game, played_at=time_from(fields["played_at"]), is_dated=True)
    hints, distinct = fields["hints"].flag(game.hints), fields["distinct"].flag(game.is_distinct)
    return spelt_out(replace(game, hints=hints, is_distinct=distinct))


def with_options(game: Game, options: Json) -> Game:
    """With the options and the answers that are among some keys, and no others."""
    answers = game.rules.answers_from(Field(dict(options)), {})
    return replace(game, options=Options.from_dict(options), answers=answers)


def spelt_out(game: Game) -> Game:
    """The game with its options spelt as its rules spell them. Raises what judging raises."""
    if (record := game.rules.as_answered(game.record, game.answers)) != game.record:
        game = replace(game, record=record)
    verdict, options = game.verdict, game.options
    sides = options.sides
    if sides and [*map(len, sides)] == [*map(len, verdict.side_colours)]:  # none is in the box
        sides = verdict.side_colours
    answers = game.rules.answers_spelt(game.answers, verdict)
    spelt = replace(game, options=replace(options, sides=sides), answers=answers)
    return game if spelt == game else spelt


def framing_from(position: Field) -> Framing:
    camera = position["camera"]
    return Framing(
        corners_from(position["corners"]),
        tuple(row.numbers(4, _MAX_CAMERA_ENTRY) for row in camera.items(3, least=3))
        if camera.given
        else None,
        tuple(
            Advice(each["code"].text(), each["message"].text())
            for each in position["advice"].items(_MAX_REMARKS)
            if each["code"].value not in _WORKED_OUT
        ),
    )


def corners_from(field: Field) -> tuple[Point, ...] | None:
    if not field.given:
        return None
    return tuple((x, y) for x, y in (each.numbers(2, _MAX_PIXEL) for each in field.items(4, 4)))


def tidy_names(names: Field) -> dict[str, str]:
    """From another program's file, where a long name is no reason to refuse the game."""
    for name in names.by_colour().values():
        if not isinstance(name.value, str):
            name.refuse("a name")
    tidy = {c: one_line(name.value)[:MAX_TEXT_LENGTH] for c, name in names.by_colour().items()}
    return {colour: name for colour, name in tidy.items() if name}


def _text(field: Field) -> str:
    if not isinstance(field.value, str) or len(field.value) > MAX_TEXT_LENGTH:
        field.refuse(f"text of at most {MAX_TEXT_LENGTH} characters")
    return one_line(field.value)


def time_from(field: Field) -> str:
    try:
        return timestamp(datetime.fromisoformat(field.value))
    except (TypeError, ValueError, OverflowError, OSError):
        field.refuse("a time like 2025-03-01T19:30:00Z")
