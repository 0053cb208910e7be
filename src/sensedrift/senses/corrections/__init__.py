"""What a user decided about a word's senses, from their tables to each use's sense."""
