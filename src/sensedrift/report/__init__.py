"""Rendering: the rows of the tables, and the report's pages and charts."""
