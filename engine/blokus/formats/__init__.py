"""Blokus positions and records as text: grids, JSON and Pentobi's .blksgf."""
