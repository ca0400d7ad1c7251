"""The translation memory: sentences that people have translated, used before the model."""
