"""Each module settles one part of a plan."""
