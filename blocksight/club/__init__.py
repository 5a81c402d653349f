"""What people do with a history: add, correct, name, follow, rank and back up its games."""
