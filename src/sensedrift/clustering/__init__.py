"""Clusterings group a target's uses into senses."""
