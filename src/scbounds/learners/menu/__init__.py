"""Extension: `CertifiedClassifier`, and its menu of models."""
