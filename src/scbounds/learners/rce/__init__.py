"""The RCE network (Section 8.1)."""
