"""Retrains on the queue: one record in Redis, which a trainer service carries out."""
