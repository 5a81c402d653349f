"""From the odds of single arches, in one view or several, to the likeliest whole position."""
