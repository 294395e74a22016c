"""A distribution over all set covering machines of a few rules."""
