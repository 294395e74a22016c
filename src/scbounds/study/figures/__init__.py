"""Draw the figures from the tables of results."""
