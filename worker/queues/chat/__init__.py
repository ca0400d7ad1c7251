"""The chat queue: messages that somebody is waiting for."""
