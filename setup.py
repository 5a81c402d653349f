"""Installs four top-level folders as subpackages of blocksight. The rest is in pyproject.toml."""

from setuptools import find_packages, setup

FOLDERS = {"blocksight": "blocksight"} | {
    f"blocksight.{folder}": folder for folder in ("calibration", "engine", "vision", "webui")
}

setup(
    package_dir=FOLDERS,
    packages=[
        *FOLDERS,
        *(f"{name}.{each}" for name, folder in FOLDERS.items() for each in find_packages(folder)),
    ],
)
