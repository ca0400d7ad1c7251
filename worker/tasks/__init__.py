"""What runs in a worker or in the trainer."""
