"""Covers the land war: chapters 5 to 24, and 36."""
