"""Notices by push, webhook, digest and calendar; and taking an account's data out, or closing it."""
