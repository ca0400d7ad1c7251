"""What the bot stores in Redis. docs/architecture.md lists the keys."""
