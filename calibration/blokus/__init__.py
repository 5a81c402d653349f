"""Learns a Blokus set's colours, and a camera's lens from the board."""
