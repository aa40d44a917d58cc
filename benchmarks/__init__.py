"""Speed, as ratios measured in one run: `make bench`. `docs/hosts/speed.md` has the method."""
