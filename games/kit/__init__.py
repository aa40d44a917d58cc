"""What every game is built from. `docs/kit.md` is the guide."""
