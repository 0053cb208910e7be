"""What the Snakefile and its scripts stand on. Nothing here imports Snakemake."""
