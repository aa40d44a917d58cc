"""The built-in player. It reads only its own view."""
