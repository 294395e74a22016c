"""From a user's file to a typed table, in three steps.

1. `parsed_file` gives named columns of text, through the reader of the file's format.
2. `typed` gives each column its type, and makes the `Table`.
3. `labelled_rows` adds the labels and the subjects, and checks for hazards.

A certificate is about the cells that the first step gives. It trusts the second step, in which
other rows may cause a refusal but never change what a cell means.
"""
