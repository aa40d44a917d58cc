"""Runs a site: its server, workers, backups and health checks."""
