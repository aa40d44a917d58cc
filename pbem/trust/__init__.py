"""The signed record and its dice, format `pbem1`. It needs neither Django nor the games."""
