"""The rules of Light Division. Each topic has its orders, decisions, events and procedures in one module."""
