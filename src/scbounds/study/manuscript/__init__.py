"""Tables and figures for a manuscript, of the methods and data sets that its author chooses."""
