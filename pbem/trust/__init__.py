"""Writes and checks the signed record and its dice, in format `pbem1`. It needs neither Django nor the games."""
