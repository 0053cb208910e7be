"""People's judgments, and lists of words."""
