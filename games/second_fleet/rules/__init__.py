"""Holds the rules, one topic to a module: its orders, decisions, standing orders, events and procedures."""
