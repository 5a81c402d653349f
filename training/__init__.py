"""Scene renderers and trainers. Not installed."""
