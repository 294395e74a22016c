"""A file or a data frame goes in, and one typed `Table` comes out.

- The modules here say what a cell means, and what a voter gets from its own rows. Certificates
  trust them, each for the reason that its docstring gives.
- `files` reads the files that people save, for the command line and the workflow.
- `hazards` looks for signs that a certificate would be false. It only stops a run, or warns.
"""
