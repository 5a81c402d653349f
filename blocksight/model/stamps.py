"""Ids, fingerprints and times, as games carry them."""

import hashlib
import re
import secrets
from datetime import UTC, date, datetime, time, timedelta
from typing import TypeGuard

_ID = re.compile(r"[0-9a-f]{16}")
_FINGERPRINT = re.compile(r"[0-9a-f]{64}")


def new_id() -> str:
    """Random, so that games from two computers can meet in one history."""
    return secrets.token_hex(8)


def is_id(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and _ID.fullmatch(value) is not None


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def is_fingerprint(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and _FINGERPRINT.fullmatch(value) is not None


def local_time(stamp: str) -> datetime:
    return datetime.fromisoformat(stamp).astimezone()


def timestamp(moment: datetime) -> str:
    """In UTC and of fixed width, so that text order is time order."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def now() -> str:
    return timestamp(datetime.now(UTC))


def ago(age: timedelta) -> str:
    return timestamp(datetime.now(UTC) - age)


def midday(day: date) -> datetime:
    """A date with no time: noon here, which is the same day in nearly every time zone."""
    return datetime.combine(day, time(12)).astimezone()
