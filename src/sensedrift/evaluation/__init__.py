"""Metrics compare scores and senses with gold."""
