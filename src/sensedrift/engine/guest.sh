#!/bin/sh
# Under `--sdm conda` the rules call this in place of Python. Snakemake has activated the environment.
# -s keeps the user's own packages out, and -B keeps compiled files out of the installation.
exec "$CONDA_PREFIX/bin/python" -sPB "${0%.sh}.py" "$@"
