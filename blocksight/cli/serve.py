"""`blocksight serve`: the web app, for this computer, the phones at the table, or anyone."""

import re
import signal
import sys
import threading
import webbrowser
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import closing
from datetime import timedelta
from ipaddress import ip_address

import segno

from blocksight.cli import flags
from blocksight.cli.outcome import Status
from blocksight.engine.errors import BlocksightError
from blocksight.reading.profiles import default_data_folder
from blocksight.webui.app import create_app, open_services, warm_up
from blocksight.webui.certificate import tls_context
from blocksight.webui.clubs import CLUB_BYTES, OWN, Public
from blocksight.webui.keys import CODE_LIFETIME
from blocksight.webui.lan import lan_addresses
from blocksight.webui.server import WebServer
from blocksight.webui.services import Services

DEFAULT_PORT = 8421
CERTIFICATE_FILE = "certificate.pem"
_LAST_PORT, _MOST_HOURS = 65535, 24 * 365
_MEGABYTE = 1_000_000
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
        help="how long a guests' code, and what it let in, lasts (default: 24)",
    )
    server = parser.add_argument_group("on a server, behind a proxy that speaks HTTPS")
    server.add_argument(
        "--public", metavar="URL", type=_public_url, help="the site, as https://NAME"
    )
    server.add_argument(
        "--clubs", metavar="N", type=_count, help="how many clubs strangers may found (default: 0)"
    )
    server.add_argument(
        "--club-mb",
        metavar="N",
        type=_count,
        help=f"the megabytes that each of those may keep (default: {CLUB_BYTES // _MEGABYTE})",
    )
    server.add_argument(
        "--bind",
        metavar="ADDRESS",
        type=_ip_address,
        help=f"where to listen for the proxy (default: {_LOOPBACK})",
    )


def run(args: Namespace) -> int:
    public, hosts = _public(args), _lan_hosts(args)
    folder = args.data or default_data_folder().expanduser().resolve()
    with closing(open_services(folder, hosts, args.code_hours, public)) as services:
        certificate = services.club.folder / CERTIFICATE_FILE
        tls = tls_context(certificate, [*hosts, "localhost", _LOOPBACK]) if hosts else None
        address = _EVERY_INTERFACE if hosts else args.bind or _LOOPBACK
        server = WebServer(create_app(services), address, args.port, tls)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            start = _print_welcome(services, address, server.port)
            warm_up(services)
            if args.open:  # a browser in the terminal would not return
                threading.Thread(target=webbrowser.open, args=[start], daemon=True).start()
            server.serve()
        except KeyboardInterrupt:
            pass
        finally:
            server.stop()
    return Status.OK


def _public(args: Namespace) -> Public | None:
    if not args.public:
        given = {"--clubs": args.clubs, "--club-mb": args.club_mb, "--bind": args.bind}
        if flag := next((flag for flag, value in given.items() if value is not None), None):
            message = f"{flag} needs --public https://NAME. For phones on this Wi-Fi, use --lan."
            raise BlocksightError("bad-option", message)
        return None
    if args.lan:
        raise BlocksightError("bad-option", "Give --lan for a laptop or --public for a server.")
    if args.club_mb == 0:
        raise BlocksightError("bad-option", "A club needs room: give --club-mb at least 1.")
    club_bytes = args.club_mb * _MEGABYTE if args.club_mb else CLUB_BYTES
    return Public(args.public, args.clubs or 0, club_bytes)


def _lan_hosts(args: Namespace) -> list[str]:
    if not args.lan:
        if args.address:
            raise BlocksightError("bad-option", "--address needs --lan. Add it, or drop --address.")
        return []
    # Offline, the app still serves this computer, and the welcome says what is missing.
    return list(dict.fromkeys(filter(None, [args.address, *lan_addresses()]))) or [_LOOPBACK]


def _print_welcome(services: Services, address: str, port: int) -> str:
    """Gives the address at which the host begins."""
    start = f"http://{_LOOPBACK}:{port}/"
    if public := services.public:
        start = f"{public.url}/host/{services.clubs.keys(OWN).host_key()}"
        listener = f"[{address}]" if ":" in address else address
        print(f"blocksight waits for its proxy at http://{listener}:{port}/")
        print(f"The host's link, to be kept secret: {start}")
        if public.most_clubs:
            print(f"Strangers may found clubs at {public.url}, up to {public.most_clubs}.")
    else:
        print(f"blocksight is at {start}")
    print(f"Games are kept in {services.club.folder}")
    if services.lan_hosts:
        invitation = services.invitation()
        url = f"{services.url(port)}/join/{invitation.key}"
        print("\nPhones on this Wi-Fi join by scanning:")
        _print_code(url)
        print(url)
        print(f"or by typing {invitation.spaced_code} at {services.url(port)}")
        print("If this computer asks whether to let blocksight through its firewall, allow it.")
        if services.lan_hosts[0] == _LOOPBACK:
            print("This computer is on no network, so no phone can join. Connect it and restart.")
        elif others := services.lan_hosts[1:]:
            print(f"If phones cannot connect, try --address with one of: {', '.join(others)}")
    print("Press Ctrl-C to stop.", flush=True)
    return start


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


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError("give a whole number")
    return int(text)


def _ip_address(text: str) -> str:
    try:
        return str(ip_address(text))
    except ValueError:
        raise ArgumentTypeError(f"give an IP address, such as {_LOOPBACK}") from None


def _public_url(text: str) -> str:
    """As a browser would write it in `Origin`."""
    if not (
        url := re.fullmatch(r"https://([a-z0-9.-]{1,253})(?::443|(:\d{1,5}))?/?", text.lower())
    ):
        raise ArgumentTypeError("give https:// and a name with no path, as in https://example.org")
    return f"https://{url[1]}{url[2] or ''}"


def _host_name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9.-]{1,253}", text):
        raise ArgumentTypeError("give a bare name or IPv4 address, such as 192.168.1.20")
    return text
