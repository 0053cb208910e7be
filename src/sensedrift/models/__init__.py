"""Models turn uses into vectors."""
