"""A word's senses: finding, correcting, describing and counting them."""
