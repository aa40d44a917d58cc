"""The rules of every game, and the kit they share. No Django, clock, network or real randomness."""
