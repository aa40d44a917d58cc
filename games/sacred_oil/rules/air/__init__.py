"""Covers the air war: chapters 20, 29, 30, 34 and 35."""
