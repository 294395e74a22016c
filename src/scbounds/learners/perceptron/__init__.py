"""The kernel perceptron (Section 5)."""
