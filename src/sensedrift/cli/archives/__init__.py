"""A study as one file, to publish or to repeat with another copy of the corpus."""
