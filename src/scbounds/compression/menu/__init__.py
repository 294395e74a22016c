"""The fixed menu behind `CertifiedClassifier`: strong models that are stored as plain arrays."""
