"""Block Ness positions, records and kits as JSON."""
