"""Learns and saves profiles: colours, lens and kit."""
