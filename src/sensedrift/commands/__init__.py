"""The work behind the commands in `cli.py`."""
