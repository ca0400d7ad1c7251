"""The Marian Transformer: one definition, run eagerly to train and as static graphs to serve."""
