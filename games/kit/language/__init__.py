"""Reads order lines, and finds the things that they name."""
