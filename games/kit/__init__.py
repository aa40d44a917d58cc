"""Provides the parts that every game is built from. `docs/developers/kit.md` is the guide."""
