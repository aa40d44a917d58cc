"""Send notices by push, webhook, digest and calendar; export an account's data, and close it."""
