"""The bot's own words in Chinese."""
