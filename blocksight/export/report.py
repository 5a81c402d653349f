"""A game as text for people."""

from collections.abc import Mapping, Sequence

from blocksight.engine.verdict import Verdict
from blocksight.games import display_of
from blocksight.model.game import Game
from blocksight.model.names import in_a_sentence, name_key
from blocksight.model.players import WHO_PLAYED

_FLAGS = {
    "single-last": "--single-last {colour} or --single-last none",
    "left-over": "--left-over {colour}=N",
    "highest-head": "--highest-head COLOUR (or several, if level)",
    "foul": "--fine {colour} if it is not",
}


def format_report(game: Game, source: str | None = None) -> str:
    """The result and its reason come first, and then the board."""
    verdict, title = game.verdict, game.kind.title
    sections = [
        [
            f"{source}: {title}" if source else title,
            result_line(verdict, game.players),
            *_remarks(game),
        ],
        display_of(game.name).describe(game.record, verdict),
        _sides(verdict),
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines)


def printable(text: str) -> str:
    """One line with no control characters, so that a file cannot steer the terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def result_line(verdict: Verdict, players: Mapping[str, str] | None = None) -> str:
    leaders = verdict.leaders
    if not leaders:
        return "Nothing has been played yet."
    names = in_a_sentence([side_name(verdict, side.colours, players) for side in leaders])
    label = "Winner" if len(leaders) == 1 else "Joint winners"
    notes = []
    if not verdict.finished:
        label = "Leading"
        notes.append("the game may be over" if verdict.finished is None else "the game is not over")
    if verdict.provisional:
        notes.append("provisional")
    if verdict.legal is False:
        notes.append("with a foul in the game")
    line = f"{label}: {names}, with {leaders[0].score}" + (
        f" ({'; '.join(notes)})" if notes else ""
    )
    return f"{line}. {verdict.reason}" if verdict.reason else line


def side_name(
    verdict: Verdict, colours: Sequence[str], players: Mapping[str, str] | None = None
) -> str:
    tiles = " + ".join(map(verdict.name_of, colours))
    names = {name_key(name): name for name in map((players or {}).get, colours) if name}
    return f"{' & '.join(names.values())} ({tiles})" if names else tiles


def _sides(verdict: Verdict) -> list[str]:
    """Only where they say more than the colours' own scores."""
    scoring = {colour for side in verdict.sides for colour in side.colours}
    lines = [
        f"{side_name(verdict, side.colours)}: {side.score}"
        for side in verdict.sides
        if len(scoring) > len(verdict.sides)
    ]
    shared = [colour for colour in verdict.colours if colour not in scoring]
    return lines + [f"{verdict.name_of(colour)} is shared and does not score" for colour in shared]


def _remarks(game: Game) -> list[str]:
    verdict = game.verdict
    fouls = [
        f"{'Foul' if each.certain else 'Unsure'} ({each.rule}): {each.message}"
        for each in verdict.violations
    ]
    advice = (f"Advice: {each.message}" for each in game.advice)
    return [*(fouls or ["No fouls."]), *questions_in(game), *advice]


def questions_in(game: Game) -> list[str]:
    """Each open question, with the flag that answers it."""
    lines = []
    for question in game.verdict.questions:
        flag = _FLAGS.get(question.kind, "").format(colour=question.colour)
        if question.kind == WHO_PLAYED:
            seatings = filter(None, (game.seats.best(int(count)) for count in question.choices))
            flag = " or ".join(f"--sides {','.join(map('+'.join, each))}" for each in seatings)
        lines.append(f"Question: {question.message}" + (f" Answer with {flag}." if flag else ""))
    return lines
