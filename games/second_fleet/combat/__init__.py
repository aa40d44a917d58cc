"""The five kinds of combat (10.0)."""
