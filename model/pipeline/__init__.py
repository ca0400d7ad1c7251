"""One message, from text to text: its segments, the checks and the retries."""
