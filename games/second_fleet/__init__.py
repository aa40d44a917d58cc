"""2nd Fleet: naval war in the Norwegian Sea. Side a is the Soviet Union, and side b is NATO."""
