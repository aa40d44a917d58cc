"""Referees 2nd Fleet, a naval war in the Norwegian Sea. Side a is the Soviet Union, and side b is NATO."""
