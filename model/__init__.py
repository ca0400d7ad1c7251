"""Text in, text out: networks, decoding and text handling."""
