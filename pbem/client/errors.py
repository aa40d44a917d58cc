class ClientError(Exception):
    """Tells the player what went wrong, and what to do about it."""
