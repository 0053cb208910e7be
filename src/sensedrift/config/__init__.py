"""The keys of a config, and its loader."""
