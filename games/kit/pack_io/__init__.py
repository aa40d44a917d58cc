"""Reads, checks, compares and writes packs."""
