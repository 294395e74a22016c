"""Extension: `RuleClassifier`, a small tree on named columns."""
