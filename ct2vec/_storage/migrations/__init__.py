"""Brings what earlier releases stored up to date, so that no other module has to know of it."""
