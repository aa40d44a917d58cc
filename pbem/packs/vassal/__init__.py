"""Reads the boards, grids and pieces of a VASSAL module. A module can hold code, and none of it is run."""
