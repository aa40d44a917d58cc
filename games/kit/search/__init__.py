"""Plays as the general, which searches among the staff's plans by playing each out on guessed positions."""
