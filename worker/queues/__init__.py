"""What both ends of Redis share: each queue's messages, its client and its stored state."""
