"""Pixels to observations with probabilities."""
