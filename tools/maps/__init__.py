"""Builds the games' maps from open geodata. See docs/developers/maps.md. Nothing here is needed to play."""
