"""Serve the pages, with one module for each group."""
