"""Showing a film to the referee, and marking what it says against the script."""

import time
from collections import defaultdict
from dataclasses import dataclass, field

from blocksight.engine.blokus import Bitboard, Rule, from_cells, to_cells
from blocksight.model.saved import game_to_dict
from blocksight.referee import Event, Referee
from training.blokus.video import Film
from training.blokus.video_script import Call


@dataclass
class Marks:
    name: str
    moves: int = 0
    is_record_exact: bool = False
    fouls_planted: list[str] = field(default_factory=list)
    foul_delays: list[float] = field(default_factory=list)
    """Of those called with the right rule and cells: seconds of film after the hand left."""
    false_alarms: int = 0
    slips: list[str] = field(default_factory=list)
    """Each beat at which the events were not exactly the script's."""
    frames: int = 0
    cpu_seconds: float = 0
    slowest_frame_seconds: float = 0


def calls_of(events: list[Event]) -> list[Call]:
    def cells(event: Event) -> Bitboard:
        is_pass = event.keys.get("rule") == Rule.ILLEGAL_PASS
        return 0 if is_pass else from_cells(event.keys["cells"])

    return [
        Call(event.name, event.keys["colour"], cells(event), event.keys.get("rule"))
        for event in events
        if event.name in ("move", "foul", "takeback")
    ]


def mark(name: str, film: Film) -> Marks:
    """The referee is told nothing: not the game, nor the colours, nor their order."""
    referee, marks = Referee(), Marks(name)
    heard: dict[int, list[tuple[Call, float]]] = defaultdict(list)
    for frame in film.frames():
        before = time.process_time()
        events = referee.see_frame(frame.bgr, frame.seconds)
        spent = time.process_time() - before
        marks.frames += 1
        marks.cpu_seconds += spent
        if referee.game:  # by now the nets are loaded
            marks.slowest_frame_seconds = max(marks.slowest_frame_seconds, spent)
        delay = 0 if frame.hand_left_at is None else frame.seconds - frame.hand_left_at + spent
        heard[frame.beat] += [(call, delay) for call in calls_of(events)]
    for at, beat in enumerate(film.beats):
        calls = [call for call, _ in heard[at]]
        marks.fouls_planted += [call.rule for call in beat.calls if call.rule]
        marks.foul_delays += [
            delay for call, delay in heard[at] if call.rule and call in beat.calls
        ]
        marks.false_alarms += sum(call not in beat.calls for call in calls if call.rule)
        if calls != list(beat.calls):
            marks.slips.append(f"beat {at}: {_words(calls)} for {_words(list(beat.calls))}")
    played = [(move.colour, [*map(list, move.cells)]) for move in film.beats[-1].pieces]
    recorded = game_to_dict(referee.game)["record"]["moves"] if referee.game else []
    marks.moves = len(played)
    marks.is_record_exact = [(move["colour"], move["cells"]) for move in recorded] == played
    return marks


def _words(calls: list[Call]) -> str:
    words = (f"{call.rule or call.event} {call.colour} {to_cells(call.cells)}" for call in calls)
    return "; ".join(words) or "nothing"
