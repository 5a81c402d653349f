"""What one running app shares between its requests."""

from dataclasses import dataclass
from pathlib import Path

from flask import current_app

from blocksight.store import Store
from webui.intake import Intake

EXTENSION = "blocksight"


@dataclass(frozen=True)
class Services:
    data_dir: Path
    store: Store
    intake: Intake
    lan_hosts: tuple[str, ...]
    """The names under which phones reach us, the one in the QR code first. Empty without --lan."""

    def close(self) -> None:
        self.intake.close()
        self.store.close()


def services() -> Services:
    found: Services = current_app.extensions[EXTENSION]
    return found
