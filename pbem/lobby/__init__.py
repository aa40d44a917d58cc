"""Start and join matches, and declare the actions on a seat or an account that belong to no other feature."""
