"""Buttons. Each has all it needs in its id and its message, so it works after a restart."""
