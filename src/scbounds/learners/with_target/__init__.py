"""Extension: `CertifiedThreshold`."""
