"""Signs in a table that its certificate would be false. `checklist` lists them all."""
