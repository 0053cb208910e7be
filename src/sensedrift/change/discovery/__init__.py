"""A pass over the whole vocabulary, which picks the words that are worth a closer look."""
