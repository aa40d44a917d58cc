"""Stores matches, changes them through the referee, and runs the jobs that fall due."""
