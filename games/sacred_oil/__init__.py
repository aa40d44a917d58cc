"""Implements sacred Oil, a Soviet drive on the Persian Gulf at brigade and division level (1985)."""
