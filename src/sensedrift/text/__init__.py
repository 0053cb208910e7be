"""From the user's files to tables of sentences, and the lists of words that go with them."""
