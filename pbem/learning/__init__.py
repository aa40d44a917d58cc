"""Teaches the games: their lessons, their charts in a match, and the size of their scenarios."""
