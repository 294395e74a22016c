"""The support vector machine (Section 5)."""
