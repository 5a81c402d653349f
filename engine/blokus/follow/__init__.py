"""Following a game: which moves, take-back or foul explain what the board now shows."""
