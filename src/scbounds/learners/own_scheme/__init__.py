"""`SchemeClassifier`: the learner of a user's own scheme and search."""
