"""The experiments of Laicher (2020). Each makes one table from a run's files."""
