"""Runs the rules: the runner, each side's queue of lines, dry runs, staff drafts and self-play."""
