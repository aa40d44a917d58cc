"""Speed, as ratios measured in one run: `make bench`. `docs/speed.md` has the method."""
