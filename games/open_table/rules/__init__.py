"""The rules of the open table. Each topic has its orders and events in one module."""
