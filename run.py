"""Run blocksight from a checkout, setting up .venv first if need be.

python3 run.py read PHOTO    or any other blocksight command
python3 run.py test          the tests; further arguments go to pytest
python3 run.py lint          ruff, mypy and the import layers
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = 3, 11
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])


def install(extras: str) -> None:
    """Once for each set of extras, and again when the dependencies change."""
    receipt = ENVIRONMENT / f"installed{extras}"
    wanted = (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a minute, once.", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(PROGRAMS / "python"), "-m", "pip", "--disable-pip-version-check", "--quiet"]
    if subprocess.call([*pip, "install", "--editable", f".{extras}"], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The packages could not be installed. Check the network and try again.")
    receipt.write_bytes(wanted)


def call(program: str, *arguments: str, folder: "Path | None" = None) -> int:
    return subprocess.call([str(PROGRAMS / program), *arguments], cwd=folder)


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("blocksight needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[test]")
        return call("pytest", *arguments[1:], folder=ROOT)
    if arguments == ["lint"]:
        install("[test,lint]")
        return max(call(*linter, folder=ROOT) for linter in LINTERS)
    install("")
    return call("blocksight", *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
