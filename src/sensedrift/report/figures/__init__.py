"""The charts of senses, each with its numbers and a caption, at the width of a journal's column."""
