"""The PAC-Bayes set covering machine (Equations 7 and 8)."""
