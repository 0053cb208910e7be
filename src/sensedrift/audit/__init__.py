"""Blind judgments of random occurrences, and what they say of the senses' counts."""
