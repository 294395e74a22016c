"""Arrays, distances, seeds, compiling, threads and atomic writes."""
