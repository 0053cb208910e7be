"""What the user reads: the result tables and the HTML report."""
