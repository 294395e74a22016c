"""Signs in a table that its certificate would be false. `checklist` lists them all.

Certificates do not trust this package. It stops a run or warns, and changes no voter and no bound.
"""
