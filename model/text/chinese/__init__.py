"""Chinese words, scripts and pinyin."""
