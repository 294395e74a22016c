"""From a fitted model and its training rows to a guarantee."""
