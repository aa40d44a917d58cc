"""Turns the bytes of a mail into the lines that a player typed. Nothing here needs Django."""
