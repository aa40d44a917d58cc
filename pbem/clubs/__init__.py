"""Run clubs, with their members, ladders, tournaments and ratings."""
