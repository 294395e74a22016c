"""Bagging and boosting (Section 5)."""
