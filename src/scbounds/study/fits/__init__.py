"""Fit learners on splits, keep the results in a store, and evaluate the bounds on them."""
