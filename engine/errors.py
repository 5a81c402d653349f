"""The errors that every layer shares."""

from collections.abc import Iterator
from contextlib import contextmanager


class BlocksightError(Exception):
    """Bad input. `code` is a short hyphenated word; `message` names the cause and the remedy."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return self.message


class NoBoardError(BlocksightError):
    """The picture shows no whole board. A game gives no message unless it knows why."""

    def __init__(self, message: str = "") -> None:
        super().__init__("no-board", message)
        self.args = (message,)  # so that it survives the trip back from a worker process


class CoveredError(Exception):
    """A hand is in the way of a verdict on this frame."""


class MismatchError(Exception):
    """Too much has changed for moves to explain: the board is being cleared, or is another."""


@contextmanager
def file_errors() -> Iterator[None]:
    """Turns a failure to read a file or folder into `not-found` or `unreadable`."""
    try:
        yield
    except FileNotFoundError:
        raise BlocksightError("not-found", "There is no such file. Check the name.") from None
    except IsADirectoryError:
        raise BlocksightError("unreadable", "This is a folder. Name a file inside it.") from None
    except OSError as error:
        message = f"It cannot be opened ({error.strerror}). Check its permissions."
        raise BlocksightError("unreadable", message) from None


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Puts the name of an input before any error's message."""
    try:
        yield
    except BlocksightError as error:
        error.message = f"{source}: {error.message or 'No board was found.'}"
        raise
