"""A small hex game with hidden mines."""
