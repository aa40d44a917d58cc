"""The door for browsers: server-rendered pages, and plain ES modules for the map."""
