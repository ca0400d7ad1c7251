"""What in a message is not words: markup, addresses, codes and names."""
