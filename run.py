"""Run blocksight from a checkout, setting up .venv first if need be.

python3 run.py               the web app
python3 run.py read PHOTO    or any other blocksight command
python3 run.py test          the tests; further arguments go to pytest
python3 run.py lint          ruff, mypy and the import contracts
"""

import os
import shutil
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
OLDEST_PYTHON = 3, 11
SUBPACKAGES = ("calibration", "engine", "vision", "webui")
INSTALLED_LAYOUT = ROOT / ".cache" / "lint"


def install(extras: str) -> None:
    """Install once for each set of extras, and again when the dependencies change."""
    receipt = ENVIRONMENT / f"installed{extras}"
    wanted = (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)
    if receipt.exists() and receipt.read_bytes() == wanted:
        return
    print(f"Setting up {ENVIRONMENT}. This takes a minute, once.", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True)
    pip = [str(PROGRAMS / "python"), "-m", "pip", "--disable-pip-version-check", "--quiet"]
    # On older and Intel Macs, the newest OpenCV and cryptography come as source only.
    command = [*pip, "install", "--prefer-binary", "--editable", f".{extras}"]
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The packages could not be installed. The lines above say why.")
    receipt.write_bytes(wanted)


def call(program: str, *arguments: str, folder: "Path | None" = None) -> int:
    """Run a program to its end. Ctrl-C reaches it too, and it may have last words to print."""
    with subprocess.Popen([str(PROGRAMS / program), *arguments], cwd=folder) as child:
        before = signal.signal(signal.SIGINT, signal.SIG_IGN)
        status = child.wait()
    signal.signal(signal.SIGINT, before)
    return status if status >= 0 else 128 - status


def lint() -> int:
    """mypy and import-linter follow folders, so they get a copy laid out as the wheel is."""
    places = {name: name for name in ("blocksight", "training", "benchmarks")}
    for place in places:
        shutil.rmtree(INSTALLED_LAYOUT / place, ignore_errors=True)
    places.update({name: f"blocksight/{name}" for name in SUBPACKAGES})
    for name, place in places.items():
        ignored = shutil.ignore_patterns("__pycache__", "*.onnx", "static")
        shutil.copytree(ROOT / name, INSTALLED_LAYOUT / place, ignore=ignored)
    for name in ("run.py", "pyproject.toml"):
        shutil.copy2(ROOT / name, INSTALLED_LAYOUT)
    return max(
        call("ruff", "check", folder=ROOT),
        call("ruff", "format", "--check", folder=ROOT),
        call("mypy", folder=INSTALLED_LAYOUT),
        call("lint-imports", folder=INSTALLED_LAYOUT),
    )


def main(arguments: "list[str]") -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit("blocksight needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("[test]")
        return call("pytest", *arguments[1:], folder=ROOT)
    if arguments == ["lint"]:
        install("[test,lint]")
        return lint()
    install("")
    return call("blocksight", *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
