"""Translations that follow a message: replies to it, and its copy in a paired channel."""
