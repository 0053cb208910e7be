"""An open study's edits, as changes to the two tables beside its config."""
