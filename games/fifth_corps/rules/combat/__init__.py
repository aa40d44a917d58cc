"""Holds the rules of combat (8.0) and of fire support (11.0, 12.0)."""
