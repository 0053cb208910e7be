"""The ways to group a word's uses into senses, each in a module of its name."""
