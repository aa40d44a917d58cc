"""The pages under /packs/."""
