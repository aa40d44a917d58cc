"""Covers bases, politics, tension and weapons of mass destruction."""
