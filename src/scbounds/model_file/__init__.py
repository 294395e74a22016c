"""Saving, loading and verifying models, in every version of the format."""
