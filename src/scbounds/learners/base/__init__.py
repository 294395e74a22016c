"""What every estimator shares. Learners reach it through `scbounds.plugin`."""
