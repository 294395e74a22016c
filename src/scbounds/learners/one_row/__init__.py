"""Section 4's voters of one row each."""
