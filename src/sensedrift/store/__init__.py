"""Our own files, and the cache that keeps every result under a key."""
