"""Numbers, and what they count: amounts, times and days."""
