"""Running a plan's jobs under Snakemake, here or on a cluster."""
