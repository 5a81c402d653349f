"""Photos, films and files in; an answer out."""
