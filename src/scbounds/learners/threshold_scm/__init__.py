"""Extension: the set covering machine on single columns."""
