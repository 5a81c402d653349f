"""`blocksight watch`: follow a game, and print its events as they happen."""

from argparse import ArgumentParser, Namespace

from blocksight.cli import flags
from blocksight.cli.outcome import Status, print_json, report_failure, warn
from blocksight.engine.errors import BlocksightError
from blocksight.export.report import printable
from blocksight.export.saving import check_output
from blocksight.reading.answer import Answer
from blocksight.referee import Event, TrackingStatus
from blocksight.referee.following import follow, is_camera


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        metavar="SOURCE",
        help="a camera's number (0 is the first), a video file, or a folder of photos",
    )
    flags.add_game(parser)
    flags.add_save(parser)
    flags.add_common(parser)


def run(args: Namespace) -> int:
    statuses, games, begun = [Status.OK], dict[int, Answer](), 0
    if args.save:
        check_output(args.save, args.game)  # before the game, and not after it

    def note(where: str, trouble: BlocksightError) -> None:
        warn(where, trouble.message)
        if trouble.code not in [*TrackingStatus]:
            statuses.append(Status.BAD_INPUT)

    events = follow(
        args.source, game=args.game, profile=args.profile, warn=note, **flags.agreed(args)
    )
    try:
        for event in events:
            if event.name == "foul" or (event.name == "start" and event.keys["legal"] is False):
                statuses.append(Status.FOUL)
            begun += event.name == "start"
            if events.answer:
                games[begun] = events.answer
            print_json(event.to_dict()) if args.json else _print(event, games[begun])
    except BlocksightError as error:
        if error.code != "no-board" or max(statuses) is Status.OK:
            statuses.append(report_failure(args.source, error, as_json=args.json))
    except KeyboardInterrupt:
        if not is_camera(args.source):  # for a camera it is the way to stop
            raise
    if events.answer:
        games[begun] = events.answer
        if not args.json:
            print(f"\n{events.answer}")
    for number, answer in games.items() if args.save else ():
        answer.save(flags.numbered(args.save, number, len(games)) or args.save)
    return max(statuses)


def _print(event: Event, answer: Answer) -> None:
    game, lines = answer.played, [event.message]
    if event.name == "foul":
        lines = [f"Foul ({event.keys['rule']}): {event.message}"]
    elif event.name == "start":
        fouls = (each for each in event.keys["violations"] if each["certain"])
        lines += [f"Foul ({each['rule']}): {each['message']}" for each in fouls]
    elif event.name in ("move", "pass") and (colour := game.turn.to_move):
        is_last_of_its_look = [event.message] == [entry.text for entry in game.entries[-1:]]
        lines += is_last_of_its_look * [f"  {game.verdict.name_of(colour).capitalize()} to move."]
    print("\n".join(map(printable, lines)), flush=True)
