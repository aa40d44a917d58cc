"""Holds the rules by topic. A topic has its orders, decisions, standing orders, events and procedures."""
