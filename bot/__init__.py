"""The Discord side. It reaches the model only through the queue."""
