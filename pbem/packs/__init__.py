"""Keeps players' own packs, the scans of their maps, and the files passed at the open table."""
