"""Measures give change scores, and rules turn those into yes or no."""
