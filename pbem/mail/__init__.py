"""The mail door: replies in, reports out."""
