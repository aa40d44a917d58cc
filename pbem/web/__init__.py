"""Serve browsers, with pages that the server renders and plain ES modules."""
