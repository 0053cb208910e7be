"""An open study's edits, as changes to the tables beside its config."""
