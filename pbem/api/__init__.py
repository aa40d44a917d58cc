"""The API door, its tokens, and the pages and scripts for players who hold a key."""
