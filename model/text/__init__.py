"""Everything done to a text before and after the network sees it."""
