"""What one running app shares between its requests, and whose request the present one is."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from filelock import BaseFileLock
from flask import current_app, g, has_request_context, request

from blocksight.club.club import Club
from blocksight.webui.clubs import OWN, Clubs, Public
from blocksight.webui.decode_queue import DecodeQueue
from blocksight.webui.keys import Invitation, Keys
from blocksight.webui.rates import Rates, network_of

EXTENSION = "blocksight"


class Role(StrEnum):
    HOST = "host"
    GUEST = "guest"
    STRANGER = "stranger"


class Visit(NamedTuple):
    role: Role = Role.STRANGER
    keys: Keys | None = None
    club: Club | None = None


@dataclass(frozen=True)
class Services:
    clubs: Clubs
    queue: DecodeQueue
    lan_hosts: tuple[str, ...]
    """The names under which phones reach us, the one in the QR code first. Empty without --lan."""
    public: Public | None
    lock: BaseFileLock
    """Held while the app runs, so that no second one shares its tables."""
    rates: Rates = field(default_factory=Rates)

    @property
    def club(self) -> Club:
        """The data folder's own. A view wants `current_club`."""
        return self.clubs.get(OWN)

    @property
    def has_guests(self) -> bool:
        return bool(self.public or self.lan_hosts)

    @property
    def welcomes_strangers(self) -> bool:
        return bool(self.public and self.public.most_clubs)

    def invitation(self) -> Invitation:
        """To the data folder's own club."""
        return self.clubs.keys(OWN).invitation()

    def url(self, port: int | str) -> str:
        """As phones reach us. On Wi-Fi it is plain HTTP, so that a photo meets no warning."""
        name = next(iter(self.lan_hosts), "127.0.0.1")
        return self.public.url if self.public else f"http://{name}:{port}"

    def close(self) -> None:
        self.queue.close()
        self.clubs.close()
        self.lock.release()


def services() -> Services:
    found: Services = current_app.extensions[EXTENSION]
    return found


def visit() -> Visit:
    found: Visit = g.get("visit", Visit())
    return found


def current_club() -> Club:
    """The club of this request, as its sender may see it."""
    club = visit().club
    assert club, "a view that is for anyone has no club"
    return club


def current_keys() -> Keys:
    keys = visit().keys
    assert keys, "only hosts and guests have keys"
    return keys


def current_network() -> str:
    return network_of(request.remote_addr)


def sender() -> str:
    """Whose turn this request takes: its club's or, for a stranger, their network's."""
    if not has_request_context():
        return OWN
    keys = visit().keys
    return keys.club_id if keys else current_network()
