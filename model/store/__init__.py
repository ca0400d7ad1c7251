"""The models on disk: listing, importing, loading, and the choice of the one that serves."""
