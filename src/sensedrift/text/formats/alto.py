"""Scanned pages in ALTO. Once their lines are known, they are text files like any other."""

from sensedrift.text.formats.text import read, survey

__all__ = ["read", "survey"]
