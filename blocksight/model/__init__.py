"""A game whatever the board: its record, who plays, what they said, and its saved form."""
