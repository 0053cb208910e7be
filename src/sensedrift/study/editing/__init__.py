"""An open study's edits, as changes to its config and to the tables that this names."""
