"""One vector a word: counted and reduced by SVD, trained, or read from a file."""
