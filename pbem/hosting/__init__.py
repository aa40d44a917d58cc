"""Running a site: the one-process host, workers, backups and health."""
