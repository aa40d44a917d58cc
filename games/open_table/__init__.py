"""The open table: dice, sealed notes and cards for any two-player game that is played on a real board."""
