"""Learns a Block Ness kit: the lake and each colour's segments."""
