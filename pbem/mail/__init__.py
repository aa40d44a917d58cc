"""Reads the players' mail and sends their reports."""
