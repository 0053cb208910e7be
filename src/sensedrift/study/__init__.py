"""A word under study: the plan, the steps that it goes through, and a study as an object."""
