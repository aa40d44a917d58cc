"""Implements `pbem client`, a player's own program, which signs orders and checks the host's record."""
