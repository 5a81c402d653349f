"""Games out of the store as files, and back in."""
