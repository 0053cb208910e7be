"""Raw corpora in, one kind of sentence table out."""
