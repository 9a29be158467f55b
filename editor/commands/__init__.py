"""Undo commands on a world, and the functions that build them. Nothing here knows a document."""
