"""Extension: `PickToLearn`."""
