"""The typed config and its loader."""
