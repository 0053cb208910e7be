"""Sentences, tokens and lemmas, and which language a text is in."""
