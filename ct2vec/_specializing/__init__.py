"""Moves trained vectors towards what lexicons say of their words."""
