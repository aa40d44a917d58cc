"""Declares and resolves the five kinds of combat (10.0)."""
