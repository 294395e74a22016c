"""The reproduction of the paper: data sets, fits, claims, tables, figures and the report."""
