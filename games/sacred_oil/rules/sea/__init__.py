"""The sea war: chapter 31."""
