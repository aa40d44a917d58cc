"""Clubs: members, ladders, tournaments and ratings."""
