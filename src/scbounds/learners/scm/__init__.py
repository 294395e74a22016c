"""The set covering machine (Section 5.1)."""
