"""What one running app shares between its requests."""

from dataclasses import dataclass, field
from pathlib import Path

from flask import current_app

from blocksight.calibration.shelf import Shelf
from blocksight.referee.live import OpenTables
from blocksight.store import Store
from blocksight.webui.intake import Intake

EXTENSION = "blocksight"


@dataclass(frozen=True)
class Services:
    data_dir: Path
    store: Store
    intake: Intake
    lan_hosts: tuple[str, ...]
    """The names under which phones reach us, the one in the QR code first. Empty without --lan."""
    tables: OpenTables = field(default_factory=OpenTables)

    @property
    def profiles(self) -> Shelf:
        return Shelf.in_data_folder(self.data_dir)

    def close(self) -> None:
        self.intake.close()
        self.store.close()


def services() -> Services:
    found: Services = current_app.extensions[EXTENSION]
    return found
