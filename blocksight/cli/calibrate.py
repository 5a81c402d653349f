"""`blocksight calibrate`: save what is special about a set or a camera as a named profile."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial

from blocksight.cli import flags
from blocksight.cli.games import Lesson, lessons
from blocksight.cli.outcome import Status, print_json, warn
from blocksight.reading.profiles import ProfileStore, profile_to_dict


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def action(
        name: str, summary: str, act: Callable[[Namespace, ProfileStore], None]
    ) -> ArgumentParser:
        command = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(act=act)
        flags.add_data(command)
        flags.add_json(command)
        if act is not _list:
            command.add_argument("name", metavar="NAME", help="the profile")
        return command

    for name, lesson in lessons().items():
        lesson.add_arguments(action(name, lesson.summary, partial(_learn, lesson)))
    action("list", "name the saved profiles", _list)
    action("delete", "delete a profile", lambda args, profiles: profiles.delete(args.name))


def run(args: Namespace) -> int:
    args.act(args, ProfileStore.in_data_folder(args.data))
    return Status.OK


def _learn(lesson: Lesson, args: Namespace, profiles: ProfileStore) -> None:
    profile, warnings = lesson.learn(args, profiles.load_or_start(args.name))
    for warning in warnings:
        warn(None, warning)
    file = profiles.save(profile)
    if args.json:
        print_json({"name": profile.name, **profile_to_dict(profile)})
    else:
        # With --data, the other commands cannot find the profile by its name alone.
        print(f'Saved {file}. Use it with --profile "{file if args.data else profile.name}".')


def _list(args: Namespace, profiles: ProfileStore) -> None:
    for name in profiles.names():
        if args.json:
            print_json({"name": name, **profile_to_dict(profiles.load(name))})
        else:
            print(name)
