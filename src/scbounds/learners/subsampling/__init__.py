"""Extension: `Subsampling`."""
