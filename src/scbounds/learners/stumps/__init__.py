"""Section 3's voters that read no row."""
