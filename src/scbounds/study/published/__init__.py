"""Repeat the experiments of the two companion papers."""
