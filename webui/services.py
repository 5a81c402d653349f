"""What one running app shares between its requests."""

from dataclasses import dataclass
from pathlib import Path

from flask import current_app

from blocksight.store import Store
from calibration.shelf import Shelf
from webui.intake import Intake

EXTENSION = "blocksight"


@dataclass(frozen=True)
class Services:
    data_dir: Path
    store: Store
    intake: Intake
    lan_hosts: tuple[str, ...]
    """The names under which phones reach us, the one in the QR code first. Empty without --lan."""

    @property
    def profiles(self) -> Shelf:
        return Shelf.in_data_folder(self.data_dir)

    def close(self) -> None:
        self.intake.close()
        self.store.close()


def services() -> Services:
    found: Services = current_app.extensions[EXTENSION]
    return found
