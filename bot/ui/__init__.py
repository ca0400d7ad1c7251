"""Buttons and replies."""
