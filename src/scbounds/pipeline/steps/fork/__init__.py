"""Jobs forked from one process, since loading the libraries takes longer than most jobs' work."""
