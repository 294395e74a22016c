"""Experiments on learners and bounds. Each returns tidy records."""
