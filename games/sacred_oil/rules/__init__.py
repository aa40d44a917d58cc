"""Holds the rules, one topic to a module, each with its orders, decisions, events and procedures."""
