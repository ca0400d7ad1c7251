"""Retraining: from a corpus to a candidate model, which must earn its promotion."""
