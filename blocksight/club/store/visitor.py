"""Whose hands a store is in."""

from typing import NamedTuple


class Visitor(NamedTuple):
    role: str = "host"
    """What their revisions say: host or guest."""
    since: str = ""
    """They see only the games begun from this time on."""

    @property
    def is_guest(self) -> bool:
        return self.role == "guest"
