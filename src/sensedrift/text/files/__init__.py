"""Opening users' archives and sheets, and fetching public data."""
