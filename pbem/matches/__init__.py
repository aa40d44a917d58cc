"""Matches: their rows, the referee that alone changes them, and the work that falls due."""
