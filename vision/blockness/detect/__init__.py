"""From a located lake to the odds of every arch that could stand on it."""
