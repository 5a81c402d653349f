"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from blocksight.engine.errors import BlocksightError
from blocksight.model.stamps import new_id

OWNER_ONLY, ANYONE = 0o600, 0o666


@contextmanager
def whole_file(file: Path, mode: int = ANYONE) -> Iterator[IO[bytes]]:
    """A stream that becomes `file` once it is on disk. Until then the old file stays whole."""
    draft = file.with_name(f".{new_id()}.part")
    check_writable(file)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise _unsaved(file, error.strerror) from None


def check_writable(file: Path) -> None:
    """Raises `io-error` for a place where writing is bound to fail."""
    folder = next(each for each in file.absolute().parents if os.path.lexists(each))
    if not folder.is_dir():
        raise _unsaved(file, f"{folder} is not a folder")
    if not os.access(folder, os.W_OK | os.X_OK):
        raise _unsaved(file, "Permission denied")
    try:
        if file.is_dir():
            raise _unsaved(file, "it is a folder")
        if file.exists() and not os.access(file, os.R_OK | os.W_OK):
            raise _unsaved(file, "Permission denied")
    except OSError as error:  # such as a name that is too long
        raise _unsaved(file, error.strerror) from None


def _unsaved(file: Path, reason: str | None) -> BlocksightError:
    return BlocksightError("io-error", f"{file} cannot be saved ({reason}). Choose another place.")
