"""Peak memory, as the system counts it."""

import resource
import sys


def megabytes(max_rss: int) -> float:
    return max_rss / 1e6 if sys.platform == "darwin" else max_rss * 1024 / 1e6


def peak_megabytes() -> float:
    return megabytes(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
