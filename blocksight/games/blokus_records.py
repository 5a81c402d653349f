"""Between .blksgf text and the JSON form of a position."""

from collections.abc import Mapping
from typing import Any

from blocksight.engine.blokus import VARIANTS
from blocksight.engine.blokus.formats.blksgf_reader import Replay
from blocksight.engine.blokus.formats.blksgf_writer import write_blksgf
from blocksight.engine.blokus.judge import Table
from blocksight.engine.blokus.notation import format_cells
from blocksight.engine.blokus.record import Record
from blocksight.engine.errors import BlocksightError
from blocksight.engine.options import Options
from blocksight.games.blokus_json import read_table, table_to_dict
from blocksight.games.protocol import Json


def replay_to_dict(replay: Replay) -> dict[str, Any]:
    """The record's last position, with its options and a summary under `record`."""
    record, illegal = replay.record, replay.first_illegal
    size = record.setup.variant.size
    return {
        **table_to_dict(Table(record.position, names=record.names)),
        **record.options.to_dict(),
        "record": {
            "moves": len(record.moves),
            "players": dict(record.players),
            "starts": {c.value: format_cells(cells, size) for c, cells in replay.starts.items()},
            "first_illegal": illegal and {"move": illegal.number, **illegal.violation.to_dict()},
        },
    }


def position_to_blksgf(data: Json, players: Mapping[str, str] | None = None) -> str:
    """An answer as a set-up position. `players` maps colours to names."""
    variant = VARIANTS.get(str(data.get("game")))
    if variant is None:
        raise BlocksightError("unknown-game", "Only Blokus and Duo can be saved as .blksgf.")
    table = read_table(data, variant)
    options = Options.from_dict(data)
    return write_blksgf(
        Record(table.position, (), tuple(table.starts), players or {}, options, table.names)
    )
