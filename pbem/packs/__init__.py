"""Players' own components: packs, scans of their maps, and files passed at the open table."""
