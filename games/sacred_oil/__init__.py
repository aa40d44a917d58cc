"""1985: Sacred Oil, a Soviet drive on the Persian Gulf at brigade and division level."""
