"""Models side by side, on several sets with gold."""
