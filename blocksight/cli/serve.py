"""`blocksight serve`: the web app, for this computer or for the phones at the table."""

import re
import signal
import sys
import threading
import webbrowser
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import closing
from datetime import timedelta

import segno

from blocksight.cli import flags
from blocksight.cli.outcome import Status
from blocksight.engine.errors import BlocksightError
from blocksight.reading.profiles import default_data_folder
from blocksight.webui.access import join_url
from blocksight.webui.app import create_app, open_services, warm_up
from blocksight.webui.certificate import tls_context
from blocksight.webui.lan import lan_addresses
from blocksight.webui.server import WebServer
from blocksight.webui.services import CODE_LIFETIME, Services

DEFAULT_PORT = 8421
CERTIFICATE_FILE = "certificate.pem"
_LAST_PORT, _MOST_HOURS = 65535, 24 * 365
_LOOPBACK, _EVERY_INTERFACE = "127.0.0.1", "0.0.0.0"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--port",
        metavar="N",
        type=_port,
        default=DEFAULT_PORT,
        help=f"default {DEFAULT_PORT}; 0 takes any free one",
    )
    flags.add_data(parser)
    parser.add_argument("--open", action="store_true", help="open the app in the browser")
    parser.add_argument(
        "--lan", action="store_true", help="let in the phones that scan the printed QR code"
    )
    parser.add_argument(
        "--address",
        metavar="NAME",
        type=_host_name,
        help="with --lan: the name or IPv4 address at which phones reach this computer",
    )
    parser.add_argument(
        "--code-hours",
        metavar="N",
        type=_hours,
        default=CODE_LIFETIME,
        help="with --lan: how long a QR code, and what it let in, lasts (default: 24)",
    )


def run(args: Namespace) -> int:
    hosts = _lan_hosts(args)
    folder = args.data or default_data_folder().expanduser().resolve()
    with closing(open_services(folder, hosts, args.code_hours)) as services:
        certificate = services.club.folder / CERTIFICATE_FILE
        tls = tls_context(certificate, [*hosts, "localhost", _LOOPBACK]) if hosts else None
        address = _EVERY_INTERFACE if hosts else _LOOPBACK
        server = WebServer(create_app(services), address, args.port, tls)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            _print_welcome(services, server.port)
            warm_up(services)
            if args.open:  # a browser in the terminal would not return
                address = f"http://{_LOOPBACK}:{server.port}/"
                threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
            server.serve()
        except KeyboardInterrupt:
            pass
        finally:
            server.stop()
    return Status.OK


def _lan_hosts(args: Namespace) -> list[str]:
    if not args.lan:
        if args.address:
            raise BlocksightError("bad-option", "--address needs --lan. Add it, or drop --address.")
        return []
    # Offline, the app still serves this computer, and the welcome says what is missing.
    return list(dict.fromkeys(filter(None, [args.address, *lan_addresses()]))) or [_LOOPBACK]


def _print_welcome(services: Services, port: int) -> None:
    print(f"blocksight is at http://{_LOOPBACK}:{port}/")
    print(f"Games are kept in {services.club.folder}")
    if services.lan_hosts:
        url = join_url(services, port)
        print("\nPhones on this Wi-Fi join by scanning:")
        _print_code(url)
        print(url)
        print("If this computer asks whether to let blocksight through its firewall, allow it.")
        if services.lan_hosts[0] == _LOOPBACK:
            print("This computer is on no network, so no phone can join. Connect it and restart.")
        elif others := services.lan_hosts[1:]:
            print(f"If phones cannot connect, try --address with one of: {', '.join(others)}")
    print("Press Ctrl-C to stop.", flush=True)


def _print_code(url: str) -> None:
    """Half blocks where the output has them, and else plain signs."""
    code = segno.make_qr(url)
    if "\N{UPPER HALF BLOCK}".encode(sys.stdout.encoding or "ascii", "ignore"):
        code.terminal(compact=True)
    else:
        print(
            *("".join("  " if dark else "##" for dark in row) for row in code.matrix_iter()),
            sep="\n",
        )


def _hours(text: str) -> timedelta:
    try:
        if 0 < float(text) <= _MOST_HOURS:
            return timedelta(hours=float(text))
    except ValueError:
        pass
    raise ArgumentTypeError(f"give a number of hours, up to {_MOST_HOURS}")


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) <= _LAST_PORT):
        raise ArgumentTypeError(f"a port is a number from 0 to {_LAST_PORT}")
    return int(text)


def _host_name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9.-]{1,253}", text):
        raise ArgumentTypeError("give a bare name or IPv4 address, such as 192.168.1.20")
    return text
