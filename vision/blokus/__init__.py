"""Reading a Blokus board: locate, classify, decode."""
