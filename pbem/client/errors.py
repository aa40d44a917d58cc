class ClientError(Exception):
    """Its words say what went wrong, and what to do about it."""
