"""Training of transformers: on a corpus's own text, or to tell senses apart."""
