"""An answer as text for people."""

from collections.abc import Iterable

from blocksight.answer import Answer
from blocksight.games import game_named


def format_answer(answer: Answer) -> str:
    game = game_named(answer.game)
    title = f"{answer.source}: {game.title}" if answer.source else game.title
    sections = [
        [title],
        game.describe(answer),
        _sides(answer),
        _remarks(answer),
        [result_line(answer)],
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines)


def printable(text: str) -> str:
    """One line with no control characters, so that a file cannot steer the terminal."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


def _side_name(answer: Answer, colours: Iterable[str]) -> str:
    return " + ".join(map(answer.name_of, colours))


def _sides(answer: Answer) -> list[str]:
    """Only where they say more than the colours' own scores."""
    scoring = {colour for side in answer.sides for colour in side.colours}
    lines = [
        f"{_side_name(answer, side.colours)}: {side.score}"
        for side in answer.sides
        if len(scoring) > len(answer.sides)
    ]
    shared = [colour for colour in answer.colours if colour not in scoring]
    return lines + [f"{answer.name_of(colour)} is shared and does not score" for colour in shared]


def _remarks(answer: Answer) -> list[str]:
    lines = [
        f"{'Foul' if each.certain else 'Unsure'} ({each.rule}): {each.message}"
        for each in answer.violations
    ] or ["No fouls."]
    for question in answer.questions:
        how = ""
        if question.kind == "single-last" and question.colour:
            how = f" Answer with --single-last {question.colour} or --single-last none."
        lines.append(f"Question: {question.message}{how}")
    return lines + [f"Advice: {advice.message}" for advice in answer.advice]


def result_line(answer: Answer) -> str:
    leaders = [side for side in answer.sides if side.colours[0] in answer.winners]
    if not leaders:
        return "Nothing has been played yet."
    *others, last = (_side_name(answer, side.colours) for side in leaders)
    names = f"{', '.join(others)} and {last}" if others else last
    label = "Winner" if len(leaders) == 1 else "Joint winners"
    notes = []
    if not answer.finished:
        label = "Leading"
        notes.append("the game may be over" if answer.finished is None else "the game is not over")
    if answer.provisional:
        notes.append("provisional")
    if answer.legal is False:
        notes.append("with a foul in the game")
    return f"{label}: {names}, with {leaders[0].score}" + (
        f" ({'; '.join(notes)})" if notes else ""
    )
