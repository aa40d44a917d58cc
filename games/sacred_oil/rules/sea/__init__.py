"""Covers the sea war: chapter 31."""
