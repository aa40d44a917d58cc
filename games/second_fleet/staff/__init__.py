"""Plays a side automatically, reading only that side's view."""
