"""Keep players, their addresses, sessions and tokens."""
