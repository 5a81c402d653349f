"""Rules, positions, scores and record formats. Pure: no pixels, no files, no web."""
