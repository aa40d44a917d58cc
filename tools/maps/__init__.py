"""Builds the games' maps from open geodata. See docs/maps.md. Nothing here is needed to play."""
