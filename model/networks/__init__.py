"""The networks in Paddle, and their checkpoints."""
