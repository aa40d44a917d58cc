"""Speaks the protocols by which mail comes and goes. Nothing here needs Django."""
