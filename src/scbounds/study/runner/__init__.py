"""What the Snakefile needs before any job starts. It loads no numerical library."""

# The ending of the input that says what a job's outputs are made from.
KEY_SUFFIX = ".job-key"
