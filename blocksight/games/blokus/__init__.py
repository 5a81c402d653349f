"""Blokus and Duo: their rules, reader, watcher, coach, display and files."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:  # so that mypy holds each part to its protocol
    from blocksight.engine.blokus.record import Record
    from blocksight.games.blokus import coach, display, files, reader, rules, watcher
    from blocksight.games.protocol import Coach, Display, Files, Reader, Watcher
    from blocksight.model.rules import Rules

    _rules: Rules[Record] = rules
    _reader: Reader = reader
    _watcher: Watcher[Record] = watcher
    _coach: Coach[Record] = coach
    _display: Display[Record] = display
    _files: Files[Record] = files
