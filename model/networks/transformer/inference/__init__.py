"""What exists only to serve the Transformer quickly: static graphs and 8-bit layers."""
