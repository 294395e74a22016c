"""What the Snakefile needs before any job starts. It loads no numerical library."""
