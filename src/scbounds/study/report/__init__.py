"""Write the report, and compare a run with the committed one."""
