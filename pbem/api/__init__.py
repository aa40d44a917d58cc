"""Serve the JSON API."""
