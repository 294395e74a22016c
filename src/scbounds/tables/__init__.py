"""Users' files and data frames: reading, column types, guards against leaks, and encoding."""
