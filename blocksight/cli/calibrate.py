"""`blocksight calibrate`: save what is special about a set or a camera as a named profile."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from blocksight.calibration.blockness.kit import learn_kit
from blocksight.calibration.blokus.colours import learn_colours
from blocksight.calibration.blokus.lens import learn_lens
from blocksight.calibration.profile import Profile
from blocksight.calibration.shelf import Shelf
from blocksight.cli import flags
from blocksight.cli.outcome import Status, print_json, warn
from blocksight.engine.blokus import Position
from blocksight.engine.errors import BlocksightError
from blocksight.games import Options, game_of
from blocksight.games.files import load_positions
from blocksight.vision.photo import Photo, load_photo


def add_arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def action(name: str, summary: str, act: Callable[[Namespace, Shelf], None]) -> ArgumentParser:
        command = actions.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(act=act)
        command.add_argument("--data", metavar="DIR", type=Path, help="the data folder")
        flags.add_json(command)
        if act is not _list:
            command.add_argument("name", metavar="NAME", help="the profile")
        return command

    colours = action("colours", "learn a faded or home-made set, or odd light", _colours)
    colours.add_argument("photo", metavar="PHOTO", help="each colour on its start square")
    truth = colours.add_mutually_exclusive_group()
    truth.add_argument("--grid", metavar="FILE", help="the true position, to learn from every tile")
    truth.add_argument(
        "--order",
        metavar="COLOUR,...",
        type=lambda text: text.split(","),
        help="what to call the pieces on the start squares, clockwise from the top left",
    )
    lens = action("lens", "learn how a wide-angle camera bends straight lines", _lens)
    lens.add_argument("photos", metavar="PHOTO", nargs="+", help="a board that fills the picture")
    kit = action("kit", "learn a Block Ness set's lake and segments", _kit)
    kit.add_argument("lake", metavar="LAKE", help="a photo of the empty lake")
    kit.add_argument(
        "photos", metavar="PHOTO", nargs="+", help="each colour's segments, stood apart in the lake"
    )
    action("list", "name the saved profiles", _list)
    action("delete", "delete a profile", _delete)


def run(args: Namespace) -> int:
    args.act(args, Shelf.in_data_folder(args.data))
    return Status.OK


def _colours(args: Namespace, shelf: Shelf) -> None:
    position = None if args.grid is None else _position(args.grid)
    profile = shelf.load_or_start(args.name)
    _save(
        args, shelf, learn_colours(_photo(args.photo), profile, position=position, order=args.order)
    )


def _lens(args: Namespace, shelf: Shelf) -> None:
    profile = shelf.load_or_start(args.name)
    _save(args, shelf, replace(profile, lens=learn_lens([*map(_photo, args.photos)], profile)))


def _kit(args: Namespace, shelf: Shelf) -> None:
    profile = shelf.load_or_start(args.name)
    kit, warnings = learn_kit(
        args.name, (args.lake, _photo(args.lake)), ((file, _photo(file)) for file in args.photos)
    )
    for warning in warnings:
        warn(args.lake, warning)
    _save(args, shelf, replace(profile, kit=kit))


def _list(args: Namespace, shelf: Shelf) -> None:
    for name in shelf.names():
        if args.json:
            print_json({"name": name, **shelf.load(name).to_dict()})
        else:
            print(name)


def _delete(args: Namespace, shelf: Shelf) -> None:
    shelf.delete(args.name)


def _photo(file: str) -> Photo:
    try:
        return load_photo(file)
    except BlocksightError as error:
        raise BlocksightError(error.code, f"{file}: {error.message}") from None


def _position(file: str) -> Position:
    data = load_positions(file)[0]
    grid = game_of(data).judge(data, Options()).grid
    if grid is None:
        raise BlocksightError("bad-grid", f"{file} is not a Blokus position. Give its grid.")
    return Position.from_rows(grid)


def _save(args: Namespace, shelf: Shelf, profile: Profile) -> None:
    file = shelf.save(profile)
    if args.json:
        print_json({"name": profile.name, **profile.to_dict()})
    else:
        # With --data, the other commands cannot find the profile by its name alone.
        print(f'Saved {file}. Use it with --profile "{file if args.data else profile.name}".')
