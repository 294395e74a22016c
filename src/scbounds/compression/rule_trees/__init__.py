"""The small trees behind `RuleClassifier`. Model files depend on every detail here."""
