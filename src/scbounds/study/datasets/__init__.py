"""The UCI data sets: catalogue, bundled copy, download, preparation and splits."""
