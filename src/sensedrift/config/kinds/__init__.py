"""A file for each kind of model: its keys, and a `load` that imports late."""
