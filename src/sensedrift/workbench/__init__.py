"""The study in a browser: a small server over an open study."""
