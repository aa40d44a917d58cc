"""`pbem client`: a player's own program, which takes nothing on the host's word that it can check."""
