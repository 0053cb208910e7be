"""The chain for one word. Each step is a cached function, in a module of its rule's name."""
