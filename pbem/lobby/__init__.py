"""Start matches and join them. This stands above clocks and packs, since a new match needs both."""
