"""The two LSTM networks, English to Chinese."""
