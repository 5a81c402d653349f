"""Reading a Block Ness lake from photos."""
