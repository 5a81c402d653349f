"""Looking into a saved game: its moves, a hint, its replay, its review and exercises."""

from functools import partial
from typing import TypeVar

from flask import Blueprint, Response, jsonify, request

from blocksight.engine.errors import BlocksightError
from blocksight.engine.levels import FAIR_PLACES, HINT_LEVEL, Grade, checked_grade
from blocksight.engine.log import Turn
from blocksight.games import coach_of, display_of
from blocksight.model.pending import to_play, turn_at_table
from blocksight.model.saved import SCHEMA
from blocksight.reading.answer import Answer
from blocksight.webui.access import for_guests
from blocksight.webui.services import current_club, services

blueprint = Blueprint("study", __name__)
Default = TypeVar("Default")


@blueprint.get("/games/<game_id>/answer")
@for_guests
def judged(game_id: str) -> Response:
    return jsonify(answer_at(game_id).to_dict())


@blueprint.get("/games/<game_id>/moves")
@for_guests
def moves(game_id: str) -> Response:
    answer, colour = _next_move(game_id)
    found = [each.to_dict() for each in answer.moves(colour)]
    return jsonify(schema=SCHEMA, moves=found, position=answer.board)


@blueprint.get("/games/<game_id>/hint")
@for_guests
def hint(game_id: str) -> Response:
    answer, colour = _next_move(game_id)
    ask = partial(
        _with_hints(answer).hint, colour, _number("level", HINT_LEVEL), _number("seed", None)
    )
    found = services().queue.search(ask)
    return jsonify(schema=SCHEMA, hint=found and found.to_dict(), position=answer.board)


@blueprint.get("/games/<game_id>/replay")
@for_guests
def replay(game_id: str) -> Response:
    return jsonify(schema=SCHEMA, steps=answer_at(game_id).replay())


@blueprint.get("/games/<game_id>/review")
@for_guests
def review(game_id: str) -> Response:
    answer, colour = _open_to_review(answer_at(game_id)), request.args.get("colour")
    moments = services().queue.search(partial(answer.review, colour))
    return jsonify(schema=SCHEMA, moments=[moment.to_dict() for moment in moments])


@blueprint.get("/games/<game_id>/exercise")
@for_guests
def exercise(game_id: str) -> Response:
    """By default for the colour that is due or, if that is not known, for one that can move."""
    answer, grade = answer_at(game_id), checked_grade(_number("grade", Grade.EASY))
    turn, colours = answer.played.turn, answer.colours
    able = (each for each in colours if colours[each].can_move is not False)
    colour = request.args.get("colour") or turn.to_move or turn.likely or next(able, None)
    colour = colour or display_of(answer.game).page_facts(answer.game)["colours"][0]
    return jsonify(
        schema=SCHEMA,
        colour=colour,
        enough=None if grade is Grade.HARD else FAIR_PLACES[grade],
        is_due=colour == turn.to_move,
        moves=[each.to_dict() for each in answer.moves(colour)],
        **coach_of(answer.game).exercise(answer.played.record, colour, grade, _number("seed", 0)),
    )


@blueprint.get("/games/<game_id>/attempt")
@for_guests
def attempt(game_id: str) -> Response:
    move, played = request.args.get("move", ""), request.args.get("played")
    whole, answer = _whole(game_id), answer_at(game_id)
    record, colour = answer.played.record, _colour(answer.played.turn)
    options = (_open_to_review(whole) if played else whole).played.seated
    judge = partial(coach_of(answer.game).attempt, record, colour, move, options, played)
    return jsonify(schema=SCHEMA, **(services().queue.search(judge) if played else judge()))


def answer_at(game_id: str) -> Answer:
    """The game as it stands or, with `?at=N`, after its first N moves."""
    answer, count = _whole(game_id), _number("at", None)
    return answer if count is None else answer.at(count)


def _whole(game_id: str) -> Answer:
    return Answer(current_club().store.games.get(game_id).game)


def _number(name: str, default: Default) -> int | Default:
    if name not in request.args:
        return default
    if (number := request.args.get(name, type=int)) is None:
        raise BlocksightError("bad-option", f"Give a whole number, as in ?{name}=3.")
    return number


def _open_to_review(answer: Answer) -> Answer:
    return answer if answer.finished else _with_hints(answer)


def _with_hints(answer: Answer) -> Answer:
    if not answer.played.hints:
        raise BlocksightError("hints-off", "Hints are turned off for this game.")
    return answer


def _next_move(game_id: str) -> tuple[Answer, str]:
    """The board to move on and the colour to move. At a table, an open foul is put right first."""
    answer = answer_at(game_id)
    if "at" not in request.args and current_club().store.tables.of_game(game_id):
        return Answer(to_play(answer.played)), _colour(turn_at_table(answer.played))
    return answer, _colour(answer.played.turn)


def _colour(turn: Turn) -> str:
    if not (colour := request.args.get("colour") or turn.to_move):
        raise BlocksightError("bad-colour", "Name the colour to move, as in ?colour=blue.")
    return colour
