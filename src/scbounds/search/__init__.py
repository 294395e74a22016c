"""Searches for good voters and weights. They are not trusted: a mistake only costs tightness."""
