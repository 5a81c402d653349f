"""Measurements of accuracy, speed and memory. Not installed."""
